"""What the tests share: the stand-in of the site, a clock, and a user at a command line."""
