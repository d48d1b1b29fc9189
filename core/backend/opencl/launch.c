#include "backend/opencl/launch.h"

#include "backend/opencl/overlap.h"
#include "base/integers.h"
#include "tensor/layout.h"

// A script that never reads a result must not grow the queue without bound.
enum { LAUNCHES_BETWEEN_MILESTONES = 512 };

// Along one dimension of a launch. OpenCL cannot be asked, but many GPUs count groups in 16 bits,
// and AMD's driver refuses 2^32 items.
enum { MOST_GROUPS = 65535 };

// Leaves room for the items that round a launch up to whole groups.
static const int64_t NARROW_INDEX_LIMIT = INT32_MAX - (1 << 24);

static void choose_sizes(const opencl_device *device, const built_kernel *kernel,
                         const kernel_call *call, int64_t groups[3], size_t local[3]) {
  bool is_line = call->items > 0;
  int64_t room = kernel->largest_group;
  for (int i = 0; i < 2; i++) {
    int64_t wanted = is_line ? (i == 0 ? GROUP_SIZE : 1) : call->group_size[i];
    local[i] = (size_t)larger(smaller(wanted, smaller(room, device->largest_group[i])), 1);
    room /= (int64_t)local[i];
  }
  local[2] = 1;
  for (int i = 0; i < 3; i++) groups[i] = larger(call->groups[i], 1);
  if (is_line) groups[0] = divide_up(call->items, (int64_t)local[0]);
}

// Queues the groups in pieces, as kernels/grid.cl expects. `event`, if given, is the last piece's.
static cl_int enqueue_pieces(const opencl_device *device, cl_kernel kernel, const int64_t groups[3],
                             const size_t local[3], cl_event *event) {
  int64_t pieces = 1;
  for (int i = 0; i < 3; i++) pieces *= divide_up(groups[i], MOST_GROUPS);
  cl_int result = CL_SUCCESS;
  for (int64_t piece = 0; piece < pieces && result == CL_SUCCESS; piece++) {
    size_t offset[3], global[3];
    int64_t rest = piece;
    for (int i = 0; i < 3; i++) {
      int64_t along = divide_up(groups[i], MOST_GROUPS), first = rest % along * MOST_GROUPS;
      offset[i] = (size_t)first;
      global[i] = local[i] * (size_t)smaller(groups[i] - first, MOST_GROUPS);
      rest /= along;
    }
    result = clEnqueueNDRangeKernel(device->queue, kernel, 3, offset, global, local, 0, NULL,
                                    piece == pieces - 1 ? event : NULL);
  }
  // No event would tell a transfer about the pieces that were queued.
  if (result != CL_SUCCESS && pieces > 1) clFinish(device->queue);
  return result;
}

static bool uses_large_buffer(const kernel_call *call) {
  for (int i = 0; i < call->count; i++)
    if (call->arguments[i].storage && is_large_buffer(call->arguments[i].storage->capacity))
      return true;
  return false;
}

// Keeps the launch's event for the transfers and the milestone that will wait for it.
static void note_launch(opencl_device *device, const kernel_call *call, bool is_milestone,
                        cl_event done) {
  for (int i = 0; i < call->count; i++)
    if (call->arguments[i].storage) note_use(device, call->arguments[i].storage, done);
  if (is_milestone)
    device->milestone = done;
  else
    clReleaseEvent(done);
}

static tensa_status launch_locked(opencl_device *device, const kernel_source *source,
                                  const kernel_call *call) {
  const built_kernel *found = NULL;
  TENSA_TRY(find_kernel(device, source, call->name, &found));
  for (int i = 0; i < call->count; i++) {
    cl_int result = clSetKernelArg(found->kernel, (cl_uint)i, call->arguments[i].size,
                                   call->arguments[i].value);
    TENSA_TRY(opencl_check(device, result, "take a kernel's arguments"));
  }
  int64_t groups[3];
  size_t local[3];
  choose_sizes(device, found, call, groups, local);
  // Waiting for the previous milestone, not for the whole queue, keeps the device busy.
  bool is_milestone = ++device->launches % LAUNCHES_BETWEEN_MILESTONES == 0;
  cl_int result = is_milestone ? opencl_await(&device->milestone) : CL_SUCCESS;
  cl_event done = NULL;
  bool is_awaited = is_milestone || uses_large_buffer(call);
  if (result == CL_SUCCESS)
    result = enqueue_pieces(device, found->kernel, groups, local, is_awaited ? &done : NULL);
  if (done) note_launch(device, call, is_milestone, done);
  // A driver may hold commands back until it is told to start them. Small ones can wait.
  if (result == CL_SUCCESS && (is_awaited || call->items == 0)) result = clFlush(device->queue);
  return opencl_check(device, result, "run a kernel");
}

static tensa_status launch(opencl_device *device, const kernel_source *source,
                           const kernel_call *call) {
  pthread_mutex_lock(&device->mutex);
  tensa_status status = launch_locked(device, source, call);
  pthread_mutex_unlock(&device->mutex);
  return status;
}

static void release_buffer(cl_mem *buffer) {
  if (*buffer) clReleaseMemObject(*buffer); // a queued kernel keeps it alive
}

static tensa_status copy_to_buffer(opencl_device *device, const void *bytes, size_t size,
                                   cl_mem *out) {
  cl_int result = CL_SUCCESS;
  if (size > 0)
    *out = clCreateBuffer(device->context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size,
                          (void *)bytes, &result);
  return opencl_check(device, result, "receive a kernel's arguments");
}

// A device need only take 1 KB of arguments, which a long fused function can fill.
static tensa_status launch_with_argument_buffers(opencl_device *device, kernel_source source,
                                                 kernel_call call) {
  __attribute__((cleanup(release_buffer))) cl_mem layout = NULL, constants = NULL;
  TENSA_TRY(copy_to_buffer(device, call.arguments[0].value, call.arguments[0].size, &layout));
  call.arguments[0].value = (const void *)&layout;
  call.arguments[0].size = sizeof(cl_mem);
  if (call.with_constants) {
    int count = call.with_constants->constant_count;
    TENSA_TRY(copy_to_buffer(device, call.with_constants->constants,
                             (size_t)count * sizeof(element_bytes), &constants));
    call.count -= count;
    call_pass(&call, (const void *)&constants, sizeof(cl_mem));
  }
  source.traits.has_argument_buffers = true;
  return launch(device, &source, &call);
}

// With room for any padding that aligns them.
static int64_t argument_bytes(const kernel_call *call) {
  int64_t bytes = 0;
  for (int i = 0; i < call->count; i++) {
    int64_t size = (int64_t)call->arguments[i].size;
    bytes = round_up_to(bytes, smaller(round_up_to(size, sizeof(cl_long)), sizeof(cl_double2)));
    bytes += size;
  }
  return bytes;
}

tensa_status opencl_launch(opencl_device *device, const kernel_source *source,
                           const kernel_call *call) {
  TENSA_TRY(opencl_prepare(device));
  if (source->traits.operand_count > 0 && argument_bytes(call) > device->argument_bytes)
    return launch_with_argument_buffers(device, *source, *call);
  return launch(device, source, call);
}

void call_pass_inputs(kernel_call *call, const plan *source) {
  const program *code = &source->code;
  for (int at = 0; at < code->count; at++)
    if (code->steps[at].kind == STEP_LOAD)
      call_pass_buffer(call, source->loop.operands[code->steps[at].slot + 1].storage);
  for (int at = 0; at < code->count; at++)
    if (code->steps[at].kind == STEP_CONSTANT)
      call_pass(call, &source->constants[code->steps[at].slot], (size_t)step_size(code, at));
  call->with_constants = source;
}

static bool needs_wide_indices(const strided_loop *loop) {
  int64_t highest = tensa_element_count(&loop->shape);
  for (int i = 0; i < loop->count; i++) {
    const loop_operand *operand = &loop->operands[i];
    offset_span span = layout_span(&loop->shape, operand->strides, operand->offset);
    highest = larger(highest, larger(span.highest, -span.lowest));
  }
  return highest > NARROW_INDEX_LIMIT;
}

void call_pass_layout(kernel_call *call, kernel_source *source, const strided_loop *loop,
                      layout_argument *layout) {
  int64_t words[sizeof layout->wide / sizeof *layout->wide];
  int ndim = loop->shape.ndim;
  size_t count = 0;
  words[count++] = ndim;
  for (int axis = 0; axis < TENSA_MAX_RANK; axis++)
    words[count++] = axis < ndim ? loop->shape.size[ndim - 1 - axis] : 1;
  for (int i = 0; i < loop->count; i++) {
    words[count++] = loop->operands[i].offset;
    for (int axis = 0; axis < TENSA_MAX_RANK; axis++)
      words[count++] = axis < ndim ? loop->operands[i].strides[ndim - 1 - axis] : 0;
  }
  bool is_wide = source->traits.has_wide_indices || needs_wide_indices(loop);
  for (size_t at = 0; at < count; at++) {
    if (is_wide)
      layout->wide[at] = words[at];
    else
      layout->narrow[at] = (int32_t)words[at];
  }
  source->traits.has_wide_indices = is_wide;
  source->traits.operand_count = (uint8_t)loop->count;
  call_pass(call, layout, count * (is_wide ? sizeof(int64_t) : sizeof(int32_t)));
}
