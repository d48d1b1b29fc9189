// A running sum of the type T that keeps what each addition rounds away (Knuth's two-sum), and so
// stays accurate at any length. For an integer type, nothing is ever lost.

typedef struct {
  T sum, lost;
} F(running);

static inline F(running) F(two_sum)(F(running) state, T value) {
  T sum = F(add)(state.sum, value);
  T taken = F(subtract)(sum, state.sum);
  T lost = F(add)(F(subtract)(state.sum, F(subtract)(sum, taken)), F(subtract)(value, taken));
  F(running) next = {sum, F(add)(state.lost, lost)};
  return next;
}

// Once the sum is infinite, `lost` is NaN and means nothing.
static inline int F(has_lost)(F(running) state) {
  return F(eq)(F(multiply)(state.lost, 0), 0) && F(ne)(state.lost, 0);
}

// Adds element `index` of a series. Now and then `lost` moves into the sum, before it grows large
// enough to lose bits itself.
static inline F(running) F(accumulate)(F(running) state, T value, int64_t index) {
  if ((index & 255) == 255 && F(has_lost)(state)) {
    F(running) settled = {state.sum, 0};
    state = F(two_sum)(settled, state.lost);
  }
  return F(two_sum)(state, value);
}

static inline T F(total)(F(running) state) {
  return F(has_lost)(state) ? F(add)(state.sum, state.lost) : state.sum;
}
