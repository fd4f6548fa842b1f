"""An assignment: FOLDER/assignment.toml, and what follows from it. See docs/assignments.md.

Import from the modules. `own` is a student's folder, FOLDER/work/USER.

file.load_assignment(folder) -> Assignment | None
    Quick, and cached while the file stays the same. A UserError names the line.
checking.check_assignment(assignment) -> list[str]
    Also reads every table, starter tree and quiz. It raises likewise, and returns warnings.
checking.summary_lines(assignment) -> list[str]
app.assignment_app(assignment, access, user, own, more_actions=(), light=False) -> ExplorerApp
    `more_actions` always run, so they must show no scores. `t` is taken, for the task.
standing.standing_of(assignment, own) -> Standing
    For the lecturer's eyes only. It is cached while the student's files stay the same.
standing.commonest_mistake(standings) -> (words, students) | None
hand_in.set_closed(assignment, bool) and hand_in.is_closed(assignment)
    Open seats obey at once.
tui_tree.classroom.plain.seat.run_plain(access, user, own, class_folder)
    A seat for a screen reader, on standard input and output, with or without an assignment.
"""
