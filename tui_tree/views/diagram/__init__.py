"""The tree from the top down: questions in the nodes, and answers on the edges."""
