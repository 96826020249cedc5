"""Sets up Keenly from a checkout, and builds its offline installers.

Setup runs on Python 3.14 or later before any package is installed. This module, `__main__`, `shell`
and `checkout` therefore import only the standard library.
"""
