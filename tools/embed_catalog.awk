# Turns scenarios into initializers of struct mkb_catalog_entry. docs/catalog.md has the comments' form.

function quoted(text,    out, i, c) {
    for (i = 1; i <= length(text); i++) {
        c = substr(text, i, 1)
        out = out (index("\\\"?", c) ? "\\" : "") c
    }
    return "\"" out "\""
}

function field(name, prefix) {
    if (index($0, prefix) == 1)
        fields = fields "    ." name " = " quoted(substr($0, length(prefix) + 1)) ",\n"
}

function finish() {
    printf ",\n%s},\n", fields
}

FNR == 1 {
    if (NR > 1)
        finish()
    name = FILENAME
    gsub(/^.*\/|\.yaml$/, "", name)
    fields = "    .name = " quoted(name) ",\n"
    printf "{   .scenario ="
}

{
    printf "\n    %s \"\\n\"", quoted($0)
    field("must", "# A consumer must ")
    field("versions", "# Versions: ")
    field("large", "# Large: ")
}

END { finish() }
