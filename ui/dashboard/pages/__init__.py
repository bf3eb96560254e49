"""One module a page. Each is listed in `ui.dashboard.menu`."""
