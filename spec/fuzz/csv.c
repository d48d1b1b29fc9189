// Takes a CSV file. What loads must save, and load again as the same table.
#include <math.h>

#include "formats/csv/csv.h"
#include "fuzz.h"
#include "tensor/storage.h"

static tensa_status allocate(tensa_device *device, int64_t bytes, void **memory) {
  (void)device;
  *memory = malloc((size_t)bytes);
  return TENSA_OK;
}

static void deallocate(tensa_device *device, void *memory, int64_t bytes) {
  (void)device, (void)bytes;
  free(memory);
}

// These two stand in for the CPU's kernels and for the disk.
tensa_device *tensa_cpu(void) {
  static tensa_device cpu = {.is_host = true,
                             .memory = {.allocate = allocate, .deallocate = deallocate}};
  return &cpu;
}

static char saved[1 << 20];

tensa_status atomic_file_write(atomic_file *file, const void *bytes, size_t length) {
  assert((size_t)file->position + length <= sizeof saved);
  memcpy(saved + file->position, bytes, length);
  file->position += (int64_t)length;
  return TENSA_OK;
}

static tensa_status read_memory(const byte_source *source, void *bytes, int64_t length) {
  memcpy(bytes, (const char *)source->context + source->position, (size_t)length);
  return TENSA_OK;
}

static tensa_status load(const void *bytes, int64_t size, csv_options options, csv_table *out) {
  return csv_read((byte_source){read_memory, (void *)bytes, 0, size}, &options, out);
}

static void check_same(const tensa_tensor *a, const tensa_tensor *b) {
  assert(a->dtype == b->dtype && tensa_same_shape(&a->shape, &b->shape));
  for (int64_t at = 0, size = tensa_dtypes[a->dtype].size; at < a->shape.size[0]; at++) {
    tensa_scalar x = tensa_scalar_load(a->dtype, (char *)tensa_host_data(a) + at * size);
    tensa_scalar y = tensa_scalar_load(a->dtype, (char *)tensa_host_data(b) + at * size);
    if (a->dtype == TENSA_STRING)
      assert(x.length == y.length && memcmp(x.bytes, y.bytes, x.length) == 0);
    else
      assert(x.integer == y.integer && (x.real == y.real || (isnan(x.real) && isnan(y.real))));
  }
}

static void check_round_trip(const csv_table *table, char delimiter) {
  static atomic_file file;
  csv_table back = {0};
  file.position = 0;
  assert(csv_write(table, delimiter, true, &file) == TENSA_OK);
  csv_options options = {.delimiter = delimiter == '\t' ? '\t' : 0};
  assert(load(saved, file.position, options, &back) == TENSA_OK);
  check_same(&table->names, &back.names);
  for (int64_t at = 0; at < table->count; at++) check_same(&table->columns[at], &back.columns[at]);
  csv_table_release(&back);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const csv_options variants[] = {
      {0}, {.delimiter = '\t'}, {.decimal = ',', .header = 2}, {.header = CSV_NO_HEADER}};
  for (size_t at = 0; at < sizeof variants / sizeof *variants; at++) {
    csv_table table = {0};
    if (load(data, (int64_t)size, variants[at], &table) == TENSA_OK)
      check_round_trip(&table, at % 2 ? '\t' : ',');
    else
      check_message();
    csv_table_release(&table);
    assert(tensa_live_bytes() == 0);
  }
  return 0;
}
