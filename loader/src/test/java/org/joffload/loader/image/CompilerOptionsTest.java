package org.joffload.loader.image;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In the tables, a semicolon parts the strings. */
final class CompilerOptionsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -I . -D X                            | folder .;#define X 1
            -I;a b;-D;X=a -b;-U;Y                | folder a b;#define X a -b;#undef Y
            -Iab -isystem c --include-path=d     | folder ab;folder d;later c
            -idirafter a --system-include=b      | later b;last a
            -I "a -b" -I'c d' "-Ie f" -Io'brien  | folder a -b;folder c d;folder e f;folder o'brien
            -I;"a b"                             | folder a b
            -IC:\\a\\ -I$HOME/~                  | folder C:\\a\\;folder $HOME/~
            -include "a b.h" -w                  | header a b.h;-w
            -DT=unsigned long -DP=float* -O3     | #define T unsigned long;#define P float*;-O3
            -DA={1, -n} -DB=a - b -DC=2 * -c     | #define A {1, -n};#define B a - b;#define C 2 * -c
            -DA= -DB=1 -2 -DF(a, b)=a==b         | #define A ;#define B 1 -2;#define F(a, b) a==b
            -DS="a -DB \\" (" -DC='"' -DN=1'000  | #define S "a -DB \\" (";#define C '"';#define N 1'000
            -D "X=a -b" '-DY=c -d' -DZ=1 "-DW"   | #define X a -b;#define Y c -d;#define Z 1;#define W 1
            --define-macro=X --undefine-macro X  | #define X 1;#undef X
            -DN=4 -cl-mad-enable -cl-std=CL2.0   | #define N 4;-cl-mad-enable;-cl-std=CL2.0
            -arch sm_90 -std=c++17 -G            | -arch;sm_90;-std=c++17;-G
            -arch;sm_90 -DX                      | #define X 1;-arch;sm_90
            -Xptxas -v -Xcompiler "-a -DB"       | -Xptxas;-v;-Xcompiler;-a -DB
            -Xcompiler;-a -DB;-Xptxas="-c -d"    | -Xcompiler;-a -DB;-Xptxas=-c -d
            -isysroot/a b;-iprefix;/c d; ;       | -isysroot/a b;-iprefix;/c d
            -gencode arch=a,code="b,c" -G        | -gencode;arch=a,code="b,c";-G
            """)
    void optionsAreToldApartHoweverTheyAreWritten(String strings, String meaning) {
        CompilerOptions options = read(strings);

        assertThat(Stream.of(
                                options.folders().stream().map(folder -> "folder " + folder),
                                options.laterFolders().stream().map(folder -> "later " + folder),
                                options.systemFolders().stream().map(folder -> "last " + folder),
                                options.forcedHeaders().stream().map(header -> "header " + header),
                                options.macros().stream(),
                                options.others().stream())
                        .flatMap(kind -> kind))
                .containsExactly(meaning.split(";", -1));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            -DX=a -b          | -b may be an option or a part of the macro X=a
            -DX={ -DY=}       | -DY=} may be an option or a part of the macro X={
            -D;X=1 -DY        | -DY may be an option or a part of the macro X=1
            -D;X -DY          | it follows -D as its value, but has more options
            -I;. -DY          | it follows -I as its value, but has more options
            -I "a b -DX       | a quote is not closed
            -DX="a -DY        | a quote is not closed
            -I"a b"/c         | text follows a closing quote
            -I/a/"b c"        | has quotes within it
            -I a X=2          | there is no a X=2, and it may be a path and more
            -I a\u00A0-DX     | it may be a path and more
            "-I a -D X"       | there is no a -D X
            -DX='2 + 3'       | would be a part of its value
            -DX=2 * -w        | -w may be an option or a part of the macro
            -I -DX            | -I needs a value
            -O3 -D            | -D needs a value
            -Xptxas           | -Xptxas needs a value
            -DX Y             | -D takes NAME or NAME=VALUE, and got X Y
            -DX=1 \\ -DY      | ends in a backslash
            """)
    void whatIsAmbiguousOrIncompleteIsRefusedWithTheCause(String strings, String cause) {
        assertThatIllegalArgumentException().isThrownBy(() -> read(strings)).withMessageContaining(cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"run -Dold", "5\" disk", "a \"b\""})
    void aFolderThatExistsIsTakenWhole(String name, @TempDir Path parent) throws IOException {
        String folder = Files.createDirectory(parent.resolve(name)).toString();

        assertThat(read("-I" + folder + ";-I;" + folder).folders()).containsExactly(folder, folder);
    }

    @Test
    void aFolderWithSpacesNeedsNoQuotesIfItExists(@TempDir Path parent) throws IOException {
        String folder = Files.createDirectory(parent.resolve("a b")).toString();

        assertThat(read("-I" + folder + " -DX").folders()).containsExactly(folder);
    }

    @Test
    void optionsMayBeOnSeveralLines() {
        assertThat(read("\n-DA=1 +\n2\n\t-DB\n").macros()).containsExactly("#define A 1 + 2", "#define B 1");
    }

    private static CompilerOptions read(String strings) {
        return CompilerOptions.of(List.of(strings.split(";", -1)));
    }
}
