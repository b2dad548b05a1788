# shellcheck shell=bash
# Sourced by the scripts and launchers: finds a JDK 25 and Maven, or ends with one line that says what is missing.

fail() {
    echo "joffload: $*" >&2
    exit 1
}

# Prints the feature version of the JDK in a folder, and nothing for a JRE or anything else.
jdk_version() {
    if [ -x "$1/bin/javac" ] && [ -r "$1/release" ]; then
        sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release"
    fi
}

jdk_candidates() {
    local folders folder javac
    echo "${JAVA_HOME:-}"
    if javac=$(command -v javac); then
        dirname "$(dirname "$(readlink -f "$javac")")"
    fi
    IFS=: read -ra folders <<<"${JOFFLOAD_JDK_FOLDERS:-/usr/lib/jvm:/usr/lib64/jvm:/usr/java:/usr/local:/opt:/opt/java:${HOME:-}/.sdkman/candidates/java:${HOME:-}/.jdks:${HOME:-}/.asdf/installs/java:${HOME:-}/.local/share/mise/installs/java}"
    for folder in "${folders[@]}"; do
        printf '%s\n' "$folder"/*
    done
}

# Sets JAVA_HOME. A later JDK will do if there is no 25.
use_jdk() {
    local home version later=""
    while IFS= read -r home; do
        version=$(jdk_version "$home")
        if [ "$version" = 25 ]; then
            export JAVA_HOME=$home
            return
        elif [ "${version:-0}" -gt 25 ]; then
            later=${later:-$home}
        fi
    done < <(jdk_candidates)
    [ -n "$later" ] || fail "no JDK 25 was found; install one, or point JAVA_HOME at it"
    export JAVA_HOME=$later
}

need_maven() {
    command -v mvn >/dev/null || fail "Maven is needed to build; install it so that mvn is on the PATH"
}

# Under the C locale, or one that is not installed, Java cannot open a file with an accent in its name.
use_unicode_file_names() {
    if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
        export LC_ALL=C.UTF-8
    fi
}

# Becomes the command line. Takes the class path for applications, its own class path, and its arguments.
run_command_line() {
    local options
    read -ra options <<<"${JAVA_OPTS:-}"
    exec "$JAVA_HOME/bin/java" --enable-native-access=ALL-UNNAMED "${options[@]}" "-Djoffload.classpath=$1" \
        -cp "$2${JOFFLOAD_PLUGINS:+:$JOFFLOAD_PLUGINS}" org.joffload.cli.Main "${@:3}"
}
