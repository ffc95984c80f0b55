# The web page's module.
