# Copies the events of `go test -json` to $OWL_LOG, and prints them as plain `go test` would.

function field(name) {
    if (!match($0, "\"" name "\":\"[^\"]*\"")) return ""
    return substr($0, RSTART + length(name) + 4, RLENGTH - length(name) - 5)
}

function output(    rest, text, letter) {
    if (!match($0, /"Output":"/)) return ""
    rest = substr($0, RSTART + RLENGTH)
    while (match(rest, /["\\]/)) {
        text = text substr(rest, 1, RSTART - 1)
        if (substr(rest, RSTART, 1) == "\"") break
        letter = substr(rest, RSTART + 1, 1)
        if (letter == "u") letter = substr(rest, RSTART + 1, 5)
        text = text (letter in escapes ? escapes[letter] : letter)
        rest = substr(rest, RSTART + 1 + length(letter))
    }
    return text
}

# Prints what a package held back, but for the tests that passed or were skipped.
function release(package,    i, test) {
    for (i = 1; i <= count[package]; i++) {
        test = owner[package, i]
        if (!((package, test) in is_fine)) printf "%s", held[package, i]
    }
    forget(package)
}

function forget(package,    i) {
    for (i = 1; i <= count[package]; i++) {
        delete held[package, i]
        delete owner[package, i]
    }
    count[package] = 0
}

BEGIN {
    log_file = ENVIRON["OWL_LOG"]
    for (code = 1; code < 128; code++) escapes[sprintf("u%04x", code)] = sprintf("%c", code)
    escapes["n"] = "\n"; escapes["t"] = "\t"; escapes["r"] = "\r"
    escapes["b"] = "\b"; escapes["f"] = "\f"; escapes["u0000"] = ""
    escapes["ufffd"] = "\357\277\275"
    escapes["u2028"] = "\342\200\250"; escapes["u2029"] = "\342\200\251"
}

{
    is_event = /^[{]"/
    action = field("Action"); package = field("Package"); test = field("Test")
    # Owl needs no test's output, which can be large.
    if (action != "output" || test == "") { print >> log_file; fflush(log_file) }

    if (style == "json" || !is_event) {
        print
    } else if (style == "verbose" || action == "build-output") {
        printf "%s", output()
    } else if (action == "output") {
        text = output()
        if (text !~ /^=== (RUN|PAUSE|CONT|NAME) /) {
            held[package, ++count[package]] = text
            owner[package, count[package]] = text ~ /^ok  \t/ ? "" : test
        }
    } else if (test != "") {
        if (action == "fail") has_failed[package, test] = 1
        if (action == "run" || action == "fail") delete is_fine[package, test]
        else if (action ~ /^(pass|skip)$/ && !((package, test) in has_failed)) is_fine[package, test] = 1
    } else if (action == "fail") {
        release(package)
    } else if (action == "pass" || action == "skip") {
        printf "%s", held[package, count[package]]
        forget(package)
    }
    fflush()
}

END { for (package in count) release(package) }
