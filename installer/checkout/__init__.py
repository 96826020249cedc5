"""Running the app and the tests from a checkout, on a machine that has only Python."""
