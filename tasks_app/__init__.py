"""Tasks and lists. Tasks are ranked by due date, weight and age, and each says why."""
