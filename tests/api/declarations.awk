# Turns clang's dump of the syntax tree into one line for each public declaration.

# The type in the current line, as the header spells it.
function spelled_type(    parts) {
    split($0, parts, "'")
    gsub(/_Bool/, "bool", parts[2])
    sub(/ \((unnamed|anonymous)[^)]*\)/, "", parts[2])
    return parts[2]
}

# The word before the type.
function declared_name(    parts, words, count) {
    split($0, parts, "'")
    count = split(parts[1], words, " ")
    return words[count]
}

# The members of a struct or enum come before the typedef that names it, so they wait for that.
function print_members(owner,    i, line) {
    for (i = 1; i <= waiting; i++) {
        line = members[i]
        sub(/@/, owner, line)
        if (line ~ /^field stance_|STANCE_/)
            print line
    }
    waiting = 0
}

function end_declaration() {
    if (function_line != "")
        print function_line (parameters == "" ? "void" : parameters) variadic ") -> " result
    function_line = ""
    if (constant != "")
        members[++waiting] = "constant @" constant " = " value++
    constant = ""
}

{
    match($0, /^[|` -]*/)
    depth = RLENGTH / 2
    split(substr($0, RLENGTH + 1), words, " ")
    kind = words[1]
}

depth == 1 || kind == "EnumConstantDecl" { end_declaration() }

depth == 1 && kind == "TypedefDecl" {
    name = declared_name()
    type = spelled_type()
    if (name ~ /^stance_/)
        print "type " name ": " type
    if (type ~ "^(struct|union|enum) " name "$")
        print_members(name ".")
}

depth == 1 { print_members(tag) }

depth == 1 && kind == "RecordDecl" { tag = $NF == "definition" ? $(NF - 1) "." : "" }
depth == 1 && kind == "EnumDecl" { tag = ""; value = 0 }
kind == "RecordDecl" { first_member[depth] = waiting + 1 }

depth == 1 && kind == "FunctionDecl" && declared_name() ~ /^stance_/ {
    function_line = "function " declared_name() "("
    parameters = ""
    result = spelled_type()
    variadic = result ~ /\.\.\.\)$/ ? ", ..." : ""
    sub(/ ?\(.*/, "", result)
}

depth == 2 && kind == "ParmVarDecl" {
    type = spelled_type()
    parameters = parameters (parameters == "" ? "" : ", ") type (type ~ /\*$/ ? "" : " ") \
        declared_name()
}

kind == "FieldDecl" {
    if (/\((unnamed|anonymous)/)
        for (i = first_member[depth]; i <= waiting; i++)
            sub(/@/, "@" declared_name() ".", members[i])
    members[++waiting] = "field @" declared_name() ": " spelled_type()
}

kind == "EnumConstantDecl" { constant = declared_name() }
kind == "value:" && constant != "" { value = $NF }

END {
    end_declaration()
    print_members(tag)
}
