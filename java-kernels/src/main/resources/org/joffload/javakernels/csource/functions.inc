// Java's operations, in what CUDA C++ and OpenCL C have in common. One function a line, each before its callers.
// Functions.java makes a line with ${i} for int and for long, and a line with ${f} for float and for double.

// Only unsigned arithmetic wraps in C.
${int} j_${i}add(${int} a, ${int} b) { return (${int})((${uint})a + (${uint})b); }
${int} j_${i}sub(${int} a, ${int} b) { return (${int})((${uint})a - (${uint})b); }
${int} j_${i}mul(${int} a, ${int} b) { return (${int})((${uint})a * (${uint})b); }
${int} j_${i}neg(${int} a) { return j_${i}sub(0, a); }
${int} j_${i}div(${int} a, ${int} b) { return b == -1 ? j_${i}neg(a) : a / b; }
${int} j_${i}rem(${int} a, ${int} b) { return b == -1 ? 0 : a % b; }
// For lanes, of which one that is switched off may divide by zero.
jlong j_ldivAny(jlong a, jlong b) { return b == 0 ? 0 : j_ldiv(a, b); }
jlong j_lremAny(jlong a, jlong b) { return b == 0 ? 0 : j_lrem(a, b); }
${int} j_${i}shl(${int} a, int b) { return (${int})((${uint})a << (b & (${bits} - 1))); }
${int} j_${i}shr(${int} a, int b) { return a >> (b & (${bits} - 1)); }
${int} j_${i}ushr(${int} a, int b) { return (${int})((${uint})a >> (b & (${bits} - 1))); }
${int} j_${i}abs(${int} a) { return a < 0 ? j_${i}neg(a) : a; }
${int} j_${i}min(${int} a, ${int} b) { return a < b ? a : b; }
${int} j_${i}max(${int} a, ${int} b) { return a > b ? a : b; }
int j_${i}bitCount(${int} a) { return (int)J_ONES${bits}(a); }
int j_${i}numberOfLeadingZeros(${int} a) { return (int)J_ZEROS${bits}(a); }
int j_lcmp(jlong a, jlong b) { return a < b ? -1 : a == b ? 0 : 1; }

${float} j_${f}hidden(${float} a) { volatile ${float} copy = a; return copy; }
${float} j_${f}neg(${float} a) { return -a; }
${float} j_${f}abs(${float} a) { return fabs(a); }
${float} j_${f}rem(${float} a, ${float} b) { return fmod(a, b); }
${float} j_${f}fma(${float} a, ${float} b, ${float} c) { return J_FMA${width}(a, b, c); }
int j_${f}cmpl(${float} a, ${float} b) { return a > b ? 1 : a == b ? 0 : -1; }
int j_${f}cmpg(${float} a, ${float} b) { return a < b ? -1 : a == b ? 0 : 1; }

// In Java a NaN wins, and -0 is less than 0.
${float} j_${f}min(${float} a, ${float} b) { return a == b ? J_FROM_BITS${width}(J_BITS${width}(a) | J_BITS${width}(b)) : a < b || a != a ? a : b; }
${float} j_${f}max(${float} a, ${float} b) { return a == b ? J_FROM_BITS${width}(J_BITS${width}(a) & J_BITS${width}(b)) : a > b || a != a ? a : b; }

// C gives 1 for pow(1, NaN) and pow(-1, infinity), and Java NaN.
double j_dpow(double a, double b) { return fabs(a) == 1.0 && b - b != 0.0 ? b - b : pow(a, b); }
// NVIDIA's may round the greatest double up to infinity. A side this much shorter than the other adds nothing.
double j_dhypot(double a, double b) { return fabs(b) < fabs(a) * 0x1p-27 ? fabs(a) : fabs(a) < fabs(b) * 0x1p-27 ? fabs(b) : hypot(a, b); }

// A cast to an integer saturates, and NaN gives 0. So do fractions here: g++ turns a cast there and back into
// trunc(), which makes -0 of a negative one.
int j_${f}2i(${float} a) { return !(fabs(a) >= 1.0f) ? 0 : a >= 2147483648.0f ? 2147483647 : a <= -2147483648.0f ? -2147483647 - 1 : (int)a; }
jlong j_${f}2l(${float} a) { return !(fabs(a) >= 1.0f) ? 0 : a >= 9223372036854775808.0f ? 9223372036854775807L : a <= -9223372036854775808.0f ? -9223372036854775807L - 1 : (jlong)a; }
${float} j_i2${f}(int a) { return (${float})a; }
double j_l2d(jlong a) { return (double)a; }
// Oclgrind goes through a double, and so rounds twice. That is harmless once the lowest bits are folded into one.
float j_l2f(jlong a) { return (float)(a >> 53 == a >> 63 ? a : (a | ((a & 2047) + 2047)) & ~(jlong)2047); }
jlong j_i2l(int a) { return a; }
int j_l2i(jlong a) { return (int)a; }
int j_i2b(int a) { return (jbyte)a; }
int j_i2s(int a) { return (short)a; }
int j_i2c(int a) { return (unsigned short)a; }
double j_f2d(float a) { return a; }
float j_d2f(double a) { return (float)a; }

// KernelAbi describes the record.
void j_put(J_GLOBAL int* at, jlong value) { at[0] = (int)value; at[1] = (int)(value >> 32); }
void j_report(J_GLOBAL int* record, J_GLOBAL int* flag, int number, int site, int x, int y, int z, jlong a, jlong b) { if (J_CompareAndExchange32(record, 0, number) == 0) { record[1] = site; record[2] = x; record[3] = y; record[4] = z; j_put(record + 5, a); j_put(record + 7, b); if (flag != record) *flag = number; } }
