package org.joffload.plugin.host.arithmetic;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.joffload.cudafrontend.tokens.Tokens;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A misplaced tag costs two more runs of the compiler, which tests of results would not notice. */
final class SitesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            y = (int) -a[i].b->c(1) * 2;                        | -a[i].b->c(1)
            y = (Unknown) x + 1;                                | x
            y = (size_t) (float) *p++ / 2;                      | (float) *p++
            y = (int) std::max<float>(a, b) < c;                | std::max<float>(a, b)
            int a, b; f((int) a < b, b > (a));                  | a
            if (c) (long) x.template get<0>();                  | x.template get<0>()
            template <class T> T f() { return T(a + b); }       | a + b
            y = typename A<B<int>>::word(x);                    | x
            y = static_cast<A<B<int>>>(x);                      | x
            int i, j; c = i < 9 && j < 9 >> k;                  | >>
            y = x << 2 * k;                                     | <<
            if (c) *p[i] <<= 1 ? n : 2;                         | *p[i]
            if (c) p[i].sum += f(x);                            | p[i].sum
            """)
    void theWholeOperandIsTagged(String code, String tagged) {
        assertThat(taggedIn(code)).containsExactly(tagged);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "y = (a)[i] + (b) - (c) * (f)(x) + sizeof(int) * 2;",
                "int (*f)(int), (&row)[2]; std::function<int(float)> g; decltype(x) y;",
                "struct S { operator int() const; S operator++(int) const; S operator<<(int n); };",
                "y = (float) i + (const int*) p + (int) threadIdx.x + long(0) + *new int(x);",
                "A<B<int>> a; std::pair<int, std::array<A<int>, 3>> b; y = f<g<1 < 2>>(x);",
                "y = x << 31 | x >> 0x1f; x <<= 8; y = (x << ... << counts);",
                "auto f = [](int) mutable { return int(values...); };"
            })
    void theRestIsLeftAlone(String code) {
        assertThat(taggedIn(code)).isEmpty();
    }

    private static List<String> taggedIn(String code) {
        Tokens tokens = new Tokens(code, 0);
        return new Sites(tokens, false)
                .wraps().stream().map(wrap -> tokens.spelling(wrap.range())).toList();
    }
}
