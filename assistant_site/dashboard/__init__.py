"""Whatever joins the domains: the dashboard, capture, Upcoming, search and history."""
