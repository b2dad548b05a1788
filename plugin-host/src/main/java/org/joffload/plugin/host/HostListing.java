package org.joffload.plugin.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Lexer;

/** Cuts the text that the host's compiler gets down to what came from the user's files. */
final class HostListing {
    private static final Pattern MARKER = Pattern.compile("# \\d+ \"(?<file>.*)\"(?<flags>( \\d)*)");

    private HostListing() {}

    /** The user's own headers are in the main file by now, so whatever the compiler has included is a library's. */
    static String usersPartOf(byte[] lowered) {
        StringBuilder code = new StringBuilder();
        int depth = 0;
        for (String line : new String(lowered, UTF_8).lines().toList()) {
            Matcher marker = MARKER.matcher(line);
            if (marker.matches()) {
                String flags = marker.group("flags");
                depth += flags.startsWith(" 1") ? 1 : flags.startsWith(" 2") ? -1 : 0;
            }
            if (depth == 0) {
                code.append(!marker.matches() && line.contains("::joffload::") ? spreadOut(line) : line)
                        .append('\n');
            }
        }
        return code.toString();
    }

    /** Generated code is one line. This gives each statement its own. */
    private static String spreadOut(String line) {
        StringBuilder out = new StringBuilder();
        Deque<String> open = new ArrayDeque<>();
        boolean endsLine = false;
        for (int at = 0, end; at < line.length(); at = end) {
            end = line.charAt(at) == ' ' ? at + 1 : Lexer.endOfToken(line, at);
            String token = line.substring(at, end);
            if (token.equals(" ")) {
                out.append(endsLine || out.isEmpty() ? "" : " ");
                continue;
            }
            if (token.equals("}") || token.equals(")")) {
                var _ = open.poll();
            }
            if (endsLine && !Set.of(")", "(", ",", ";").contains(token)) {
                out.append('\n').repeat("    ", Collections.frequency(open, "{"));
            }
            out.append(token);
            if (token.equals("{") || token.equals("(")) {
                open.push(token);
            }
            endsLine = token.equals("{") || token.equals("}") || (token.equals(";") && !"(".equals(open.peek()));
        }
        return out.toString();
    }
}
