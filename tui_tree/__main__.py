from tui_tree.cli.main import main

raise SystemExit(main())
