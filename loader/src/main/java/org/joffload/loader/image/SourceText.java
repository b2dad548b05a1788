package org.joffload.loader.image;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** Decodes source files, however an editor saved them, into text with {@code \n} line ends. */
final class SourceText {
    private static final int SNIFFED_BYTES = 4096;
    private static final char BYTE_ORDER_MARK = 0xFEFF;
    private static final char DOS_END_OF_FILE = 0x1A;

    private SourceText() {}

    /** Returns nothing if the bytes are not text. */
    static Optional<String> decode(byte[] bytes) {
        String text = wideEncoding(bytes).map(wide -> new String(bytes, wide)).orElseGet(() -> decodeNarrow(bytes));
        String clean = normalise(text);
        return clean.indexOf('\0') < 0 ? Optional.of(clean) : Optional.empty();
    }

    static String normalise(String text) {
        int end = text.length();
        while (end > 0 && (text.charAt(end - 1) == DOS_END_OF_FILE || text.charAt(end - 1) == '\0')) {
            end--;
        }
        // Files that were joined together have marks at the start of later lines too.
        String lines = "\n" + text.substring(0, end).replaceAll("\r+\n|\r", "\n");
        return lines.replaceAll("\n" + BYTE_ORDER_MARK + "+", "\n").substring(1);
    }

    private static String decodeNarrow(byte[] bytes) {
        int start = startsWith(bytes, 0xEF, 0xBB, 0xBF) ? 3 : 0;
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException notUtf8) {
            return new String(bytes, start, bytes.length - start, ISO_8859_1);
        }
    }

    private static Optional<Charset> wideEncoding(byte[] bytes) {
        if (startsWith(bytes, 0xFF, 0xFE, 0, 0) || startsWith(bytes, 0, 0, 0xFE, 0xFF)) {
            return Optional.of(StandardCharsets.UTF_32);
        }
        if (startsWith(bytes, 0xFF, 0xFE) || startsWith(bytes, 0xFE, 0xFF)) {
            return Optional.of(UTF_16);
        }
        // With no mark, UTF-16 shows in code being mostly ASCII: every other byte is zero.
        int pairs = Math.min(bytes.length, SNIFFED_BYTES) / 2;
        int littleEndian = 0;
        int bigEndian = 0;
        for (int i = 0; i < pairs; i++) {
            boolean firstIsZero = bytes[2 * i] == 0;
            boolean secondIsZero = bytes[2 * i + 1] == 0;
            littleEndian += !firstIsZero && secondIsZero ? 1 : 0;
            bigEndian += firstIsZero && !secondIsZero ? 1 : 0;
        }
        if (Math.max(littleEndian, bigEndian) <= pairs / 3) {
            return Optional.empty();
        }
        return Optional.of(littleEndian > bigEndian ? UTF_16LE : UTF_16BE);
    }

    private static boolean startsWith(byte[] bytes, int... prefix) {
        for (int i = 0; i < prefix.length; i++) {
            if (i == bytes.length || bytes[i] != (byte) prefix[i]) {
                return false;
            }
        }
        return true;
    }
}
