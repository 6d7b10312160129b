"""What the site does. All of it runs in the browser, and in the tests without one."""
