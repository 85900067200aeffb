# Reads order.txt and then the facts that check.sh gathers, and prints what breaks the order.

function folder_of(path) {
    sub(/\/[^\/]*$/, "", path)
    return path
}

# What is outside the core is a part of its own, such as src/lang/lua or tools.
function part_of(path, names) {
    split(path, names, "/")
    if (names[1] == "tools")
        return "tools"
    if (names[2] == "lang" || names[2] == "import")
        return "src/" names[2] "/" names[3]
    return "src/" names[2]
}

function in_core(path) {
    return folder_of(path) in rank
}

function complain(message) {
    print "layers: " message
    failed = 1
}

function may_use(user, used) {
    if (in_core(user))
        return in_core(used) && rank[folder_of(used)] <= rank[folder_of(user)]
    return folder_of(used) == "src/base" || part_of(used) == part_of(user) ||
        (part_of(user) " " part_of(used)) in borrows
}

# Both the program and a game's Lens draw charts and serve the page.
BEGIN {
    borrows["src/lens src/diagram"]
    borrows["tools src/diagram"]
    borrows["tools src/lens"]
}

NR == FNR {
    if (/^[a-z]/)
        rank["src/" $1] = NR
    next
}

$1 == "file" {
    exists[$2] = 1
    if ($2 ~ /\.c$/)
        sources[folder_of($2)]++
}

$1 == "includes" && ("src/" $3) in exists && !may_use($2, "src/" $3) {
    complain($2 " includes " $3)
}

$1 == "defines" {
    defined_in[$3] = $2
    defined++
    if (!in_core($2) && !(folder_of($2) in unlisted)) {
        unlisted[folder_of($2)] = 1
        complain(folder_of($2) " is not in order.txt")
    }
}

$1 == "calls" {
    caller[++call_count] = $2
    callee[call_count] = $3
}

END {
    if (!defined)
        complain("the core has not been built there")
    for (i = 1; i <= call_count; i++)
        if (callee[i] in defined_in && !may_use(caller[i], defined_in[callee[i]]))
            complain(caller[i] " calls " callee[i] " in " defined_in[callee[i]])
    for (folder in sources)
        if (sources[folder] > most_sources)
            complain(folder " holds " sources[folder] " sources, and the most is " most_sources)
    exit failed
}
