std = "lua54"
max_line_length = 120
exclude_files = { "tests/compat/releases" }

-- Generated declarations, whose functions have no bodies and whose help is not wrapped.
files["docs/annotations"] = { unused = false, max_line_length = false }
