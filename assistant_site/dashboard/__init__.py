"""The pages that join the apps: Today, Upcoming, search and History."""
