package org.joffload.plugin.host.arithmetic;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.joffload.cudafrontend.tokens.Tokens;
import org.joffload.plugin.host.text.HostText;

/** A preprocessed source, written out with wraps: on the user's lines, or so that a line number names a token. */
final class Layout {
    private static final Pattern SYSTEM_MARKER = Pattern.compile("(?m)^(# \\d+ (\".*\"))( [12])? 3(?: 4)?$");
    private static final Pattern MUTING_PRAGMA = Pattern.compile(
            "(?m)^#pragma +(GCC|clang) +diagnostic +\\w+ +\"-W[\\w-]*(conversion|overflow|everything)\".*");

    private final String source;
    private final int start;
    private final Tokens tokens;

    Layout(String preprocessed) {
        start = HostText.endOfPrelude(preprocessed);
        source = preprocessed.substring(0, start) + withWarnings(preprocessed.substring(start));
        tokens = new Tokens(source, start);
    }

    Tokens tokens() {
        return tokens;
    }

    boolean isForClang() {
        return HostText.isForClang(tokens);
    }

    String onUsersLines(List<Wrap> wraps) {
        String[] wrapped = wrapped(wraps);
        StringBuilder text = new StringBuilder(source.length()).append(source, 0, start);
        tokens.all().indexes().forEach(i -> text.append(gapBefore(i)).append(wrapped[i]));
        return text.append('\n').toString();
    }

    TokenLines withTokenPerLine(List<Wrap> wraps) {
        String[] wrapped = wrapped(wraps);
        TokenLines lines = new TokenLines();
        lines.add(source.substring(0, start));
        for (int i = 0; i < wrapped.length; i++) {
            String gap = gapBefore(i);
            if (tokens.inSystemHeader(i)) {
                lines.add(gap + wrapped[i]);
                continue;
            }
            // Other gaps are left out, since g++ shows no range that has a line marker in it.
            if (i == 0 || tokens.inSystemHeader(i - 1) || gap.contains("#pragma")) {
                lines.add(gap);
                lines.returnToOwnLines();
            }
            lines.addToken(i, wrapped[i]);
        }
        return lines;
    }

    private String gapBefore(int token) {
        return source.substring(token == 0 ? start : tokens.endOf(token - 1), tokens.offsetOf(token));
    }

    private String[] wrapped(List<Wrap> wraps) {
        String[] texts = tokens.all()
                .indexes()
                .mapToObj(i -> source.substring(tokens.offsetOf(i), tokens.endOf(i)))
                .toArray(String[]::new);
        List<Wrap> innerFirst = wraps.stream()
                .sorted(Comparator.comparingInt(
                        wrap -> wrap.range().to() - wrap.range().from()))
                .toList();
        for (Wrap wrap : innerFirst) {
            texts[wrap.range().from()] = wrap.before() + texts[wrap.range().from()];
            texts[wrap.range().to() - 1] += wrap.after();
        }
        return texts;
    }

    /** g++ marks the expansion of a macro such as {@code M_PI} as part of a system header, where it does not warn. */
    private static String withWarnings(String code) {
        Set<String> headers = new HashSet<>();
        String unmarked = SYSTEM_MARKER.matcher(code).replaceAll(marker -> {
            boolean entersOrResumesHeader = marker.group(3) != null;
            if (entersOrResumesHeader) {
                headers.add(marker.group(2));
            }
            return Matcher.quoteReplacement(marker.group(headers.contains(marker.group(2)) ? 0 : 1));
        });
        return MUTING_PRAGMA.matcher(unmarked).replaceAll("");
    }
}
