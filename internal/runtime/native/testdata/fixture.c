/* A library with every C type, and with the faults that the kinds must catch. */
#include <pthread.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

int fixture_counter;

const char *fixture_version(void) { return "4.5.6"; }
int8_t negate8(int8_t x) { return -x; }
uint16_t invert16(uint16_t x) { return ~x; }
uint64_t invert64(uint64_t x) { return ~x; }
float halve(float x) { return x / 2; }
void scribble(char *buffer, int count) { memset(buffer, 'x', count); }

double mix(int8_t a, double b, uint16_t c, float d, int64_t e, int f, int g, int h, int i, int8_t j) {
  return a + b + c + d + e + f + g + h + i + j;
}

/* A codec that stores its input, and whose decoders lose the last byte. */
int compress(char *dest, unsigned long *length, const char *source, unsigned long size) {
  memcpy(dest, source, *length = size);
  return 0;
}
int compress2(char *dest, unsigned long *length, const char *source, unsigned long size, int level) {
  memcpy(dest, source, size);
  *length = level == 9 ? *length + 1 : size;
  return 0;
}
int uncompress(char *dest, unsigned long *length, const char *source, unsigned long size) {
  memcpy(dest, source, *length = size - 1);
  return 0;
}
unsigned long compressBound(unsigned long size) { return size - 1; }
int LZ4_compress_default(const char *source, char *dest, int size, int room) {
  memcpy(dest, source, size);
  return size;
}
int LZ4_decompress_safe(const char *source, char *dest, int size, int room) {
  memcpy(dest, source, size - 1);
  return size;
}

/* A checksum that forgets its state. */
int forgetful(int state, const char *data, int size) { return size; }

/* Calls back from four threads at once, and adds the answers up. */
static int (*given)(int);
static void *ask(void *sum) {
  for (int i = 0; i < 200; i++) *(int *)sum += given(i);
  return 0;
}
int on_threads(int (*f)(int)) {
  pthread_t threads[4];
  int sums[4] = {0}, total = 0;
  given = f;
  for (int i = 0; i < 4; i++) pthread_create(&threads[i], 0, ask, &sums[i]);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], 0), total += sums[i];
  return total;
}

long add_all(int count, ...) {
  va_list args;
  long sum = 0;
  va_start(args, count);
  while (count--) sum += va_arg(args, int);
  va_end(args);
  return sum;
}

double add_floats(int count, ...) {
  va_list args;
  double sum = 0;
  va_start(args, count);
  while (count--) sum += va_arg(args, double);
  va_end(args);
  return sum;
}

/* Keeps a callback for later, and says whether it had that one already. */
static int (*kept)(int);
int keep(int (*f)(int)) {
  int is_same = kept == f;
  kept = f;
  return is_same;
}
int fire(int x) { return kept(x); }
int apply(int (*f)(int)) { return f(1); }
