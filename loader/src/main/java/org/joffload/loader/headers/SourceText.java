package org.joffload.loader.headers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.ErrorReportConfiguration;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.io.ContentReference;
import com.fasterxml.jackson.core.io.IOContext;
import com.fasterxml.jackson.core.json.ByteSourceJsonBootstrapper;
import com.fasterxml.jackson.core.util.BufferRecycler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Optional;

/** Decodes source files, however an editor saved them, into text with {@code \n} line ends. */
public final class SourceText {
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final char REPLACEMENT = 0xFFFD;
    private static final char DOS_END_OF_FILE = 0x1A;

    private SourceText() {}

    /** Returns nothing if the bytes are not text. */
    public static Optional<String> decode(byte[] bytes) {
        String text = decodeNarrow(bytes);
        // Code in UTF-16 or UTF-32 has zero bytes or a mark. Other code is spared the loading of the detector at
        // start-up.
        if (text.indexOf('\0') >= 0 || text.startsWith("\u00FF") || text.startsWith("\u00FE")) {
            try {
                Charset encoding = encodingOf(bytes);
                text = encoding.equals(UTF_8) ? text : new String(bytes, encoding);
            } catch (IOException noEncoding) {
                return Optional.empty();
            }
        }
        String clean = normalise(text);
        return clean.indexOf('\0') < 0 ? Optional.of(clean) : Optional.empty();
    }

    /** Returns a file's text for a compiler, whose messages will then have the file's name and lines. */
    public static String named(String name, String text) {
        String quotable = name.replace("\\", "\\\\").replace("\"", "\\\"").replaceAll("\\p{Cntrl}", "?");
        // The blank line ends a last line that trails off in a backslash.
        return "#line 1 \"" + quotable + "\"\n" + text + "\n\n";
    }

    static String normalise(String text) {
        int end = text.length();
        while (end > 0 && (text.charAt(end - 1) == DOS_END_OF_FILE || text.charAt(end - 1) == '\0')) {
            end--;
        }
        if (text.indexOf('\r') < 0 && text.indexOf(BYTE_ORDER_MARK) < 0) {
            return text.substring(0, end);
        }
        // Files that were joined together have marks at the start of later lines too.
        String lines = "\n" + text.substring(0, end).replaceAll("\r+\n|\r", "\n");
        return lines.replaceAll("\n" + BYTE_ORDER_MARK + "+", "\n").substring(1);
    }

    /** What is not UTF-8 is Latin-1, even behind the mark of UTF-8. */
    private static String decodeNarrow(byte[] bytes) {
        String lenient = new String(bytes, UTF_8);
        if (lenient.indexOf(REPLACEMENT) < 0) {
            return lenient;
        }
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, ISO_8859_1).replaceFirst("^\u00EF\u00BB\u00BF", "");
        }
    }

    /** Jackson tells the encodings of Unicode apart, with a mark or without, for text that starts in ASCII as code does. */
    private static Charset encodingOf(byte[] bytes) throws IOException {
        try (IOContext context = new IOContext(
                StreamReadConstraints.defaults(),
                StreamWriteConstraints.defaults(),
                ErrorReportConfiguration.defaults(),
                new BufferRecycler(),
                ContentReference.unknown(),
                false)) {
            // It looks for a mark only in four bytes or more, and an empty file may have two.
            byte[] start = {' ', ' ', ' ', ' '};
            System.arraycopy(bytes, 0, start, 0, Math.min(bytes.length, start.length));
            return Charset.forName(new ByteSourceJsonBootstrapper(context, start, 0, start.length)
                    .detectEncoding()
                    .getJavaName());
        }
    }
}
