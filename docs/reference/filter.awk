# Shows a public header to Doxygen, line for line, so that the headers need none of its markup.
#
# - The opening comment becomes the file's.
# - `typedef int32_t NAME;` and the enum after it become one named enum, so that a parameter links to its constants.
# - A comment on several members is given to each, and a member that means the same everywhere gets its stock text.
BEGIN {
    stock["struct_size"] = "The size of this struct, which the caller sets."
    stock["reserved"] = "Zero."
    stock["reserved_pointer"] = "NULL. It fills what would be padding where pointers have 32 bits."
    stock["user"] = "Passed to the callbacks."
    stock["allocator"] = "Where its memory comes from. Default: malloc."
    stock["tasks"] = "Shares the work among threads. Default: the calling thread alone."
    stock["kernel"] = "The instruction set to use. Default: the fastest."
    stock["progress"] = "Optional: hears how far the call has come, and may cancel it."
    stock["id"] = "Opaque. 0 is none."
    stock["x"] = stock["y"] = stock["z"] = stock["w"] = "A coordinate."
    stock["min"] = stock["max"] = "A corner."
}

# Makes each of the library's names a link, so that Doxygen also refuses a comment which names what does not exist.
function linked(text,    result, name) {
    while (match(text, /(karst|KARST)_[A-Za-z0-9_]+/)) {
        name = substr(text, RSTART, RLENGTH)
        result = result substr(text, 1, RSTART - 1) (name ~ /_$/ ? "" : "#") name
        text = substr(text, RSTART + RLENGTH)
    }
    return result text
}

# Outside code spans and drawings, these characters would be taken for links, tags or commands.
function escaped(text,    parts, count, i, result) {
    if (text ~ /^  /) return "  " text # Markdown wants a drawing indented by four.
    count = split(text, parts, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2) gsub(/[#<>@&%]/, "\\\\&", parts[i])
        result = result (i > 1 ? "`" : "") (i % 2 ? linked(parts[i]) : parts[i])
    }
    return result
}

function commented(code, text) { return code (text == "" ? "" : " /**< " text " */ ") }

function members(declaration, comment,    declarators, count, type, i, name, names, text, result) {
    sub(/; *$/, "", declaration)
    count = declaration ~ /\(/ ? 1 : split(declaration, declarators, ", ")
    if (count == 1) declarators[1] = declaration
    match(declarators[1], /\**[a-z_0-9]+(\[.*\])?$/)
    type = substr(declarators[1], 1, RSTART - 1)
    if (count > 1 && comment != "") {
        names = substr(declaration, RSTART)
        gsub(/\*/, "", names)
        comment = "`" names "`: " comment
    }
    for (i = 1; i <= count; i++) {
        name = declarators[i]
        sub(/.*[ *]/, "", name)
        text = comment == "" && name in stock ? stock[name] : comment
        result = result commented((i > 1 ? type : "") declarators[i] ";", text)
    }
    return result
}

{
    code = $0
    comment = ""
    if (match($0, /\/\/(\/<?)?/)) {
        code = substr($0, 1, RSTART - 1)
        marker = substr($0, RSTART, RLENGTH)
        comment = substr($0, RSTART + RLENGTH + 1)
    } else marker = ""
}

NR == 1 { in_opening = marker == "//" }
in_opening && marker == "" { in_opening = 0 }
in_opening {
    print "/// " (NR == 1 ? "@file " FILENAME " @brief " : "") escaped(comment)
    next
}

/^typedef int32_t [a-z_0-9]+;$/ {
    held = $0
    next
}
held != "" {
    if (/^enum \{/) sub(/^enum/, "enum " substr(held, 17, length(held) - 17), code)
    print ($0 ~ /^enum \{/ ? "" : held)
    held = ""
}

# In a struct or an enum each comment moves behind its line's code, where Doxygen cannot join it to a neighbour's.
/^}/ { in_braces = 0 }
in_braces && marker == "///" {
    above = above escaped(comment) " "
    print ""
    next
}
in_braces && code ~ /[;,] *$/ {
    text = above (marker == "///<" ? escaped(comment) : "")
    above = ""
    print (code ~ /; *$/ ? members(code, text) : commented(code, text))
    next
}
/^(typedef struct|struct|enum) .*\{$|^enum \{$/ { in_braces = 1 }

{ print code (marker ~ /^\/\/\// ? marker " " escaped(comment) : "") }

END { if (held != "") print held }
