#include "text/pre_tokenizer.h"

#define GPT2_WORDS                                                                                 \
  "'s|'t|'re|'ve|'m|'ll|'d| ?\\p{L}+| ?\\p{N}+| ?[^\\s\\p{L}\\p{N}]+|\\s+(?!\\S)|\\s+"
#define WORDS_OR_SYMBOLS "[\\w\\u200c\\u200d]+|[^\\w\\u200c\\u200d\\s]+"

static tensa_status add(pre_tokenizer *self, word_step step) {
  if (self->steps.count == MOST_STEPS) return too_many_steps();
  APPEND(self->steps, step);
  return TENSA_OK;
}

static pattern *last_pattern(pre_tokenizer *self) {
  return &self->steps.items[self->steps.count - 1].rewrite.pattern;
}

static tensa_status split_at_class(pre_tokenizer *self, character_class *class,
                                   delimiter_rule rule) {
  word_step step = {.rule = rule};
  class_pattern(class, &step.rewrite.pattern);
  return add(self, step);
}

static tensa_status read_rule(const json_t *component, delimiter_rule *out) {
  static const char *const names[] = {"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext",
                                      "Contiguous"};
  const json_t *given = setting(component, "behavior");
  utf8_text name = given ? text_of(given) : LITERAL("Isolated");
  for (*out = REMOVED; *out <= CONTIGUOUS; ++*out)
    if (strcmp(name.bytes, names[*out]) == 0) return TENSA_OK;
  return TENSA_REJECT("the behavior \"%s\" is not supported", SHOWN(name));
}

static tensa_status read_byte_level(const json_t *component, pre_tokenizer *self) {
  if (flag_setting(component, "add_prefix_space", true))
    TENSA_TRY(add(self, (word_step){.rewrite = {prepend_if_missing, .text = LITERAL(" ")}}));
  if (flag_setting(component, "use_regex", true)) {
    TENSA_TRY(add(self, (word_step){.rule = ISOLATED}));
    TENSA_TRY(regex_pattern(LITERAL(GPT2_WORDS), last_pattern(self)));
  }
  return add(self, (word_step){.rewrite.apply = spell_bytes});
}

tensa_status read_prepend_scheme(const json_t *component, rewriter **out) {
  const json_t *given = setting(component, "prepend_scheme");
  utf8_text scheme = given ? text_of(given) : LITERAL("always");
  if (!flag_setting(component, "add_prefix_space", true) || same_text(scheme, LITERAL("never")))
    *out = NULL;
  else if (same_text(scheme, LITERAL("always")))
    *out = prepend_if_missing;
  else if (same_text(scheme, LITERAL("first")))
    *out = prepend_to_first;
  else
    return TENSA_REJECT("the prepend_scheme \"%s\" is not supported", SHOWN(scheme));
  return TENSA_OK;
}

static tensa_status read_metaspace(const json_t *component, pre_tokenizer *self) {
  utf8_text mark;
  rewriter *prepend = NULL;
  TENSA_TRY(character_setting(component, "replacement", &mark));
  TENSA_TRY(read_prepend_scheme(component, &prepend));
  self->needs_origins |= prepend == prepend_to_first;
  TENSA_TRY(add(self, (word_step){.rewrite = replacing(LITERAL(" "), mark)}));
  if (prepend) TENSA_TRY(add(self, (word_step){.rewrite = {prepend, .text = mark}}));
  if (!flag_setting(component, "split", true)) return TENSA_OK;
  return add(self, (word_step){.rewrite.pattern.literal = mark, .rule = WITH_NEXT});
}

static tensa_status read_step(const json_t *component, void *stage) {
  pre_tokenizer *self = stage;
  word_step step = {.rule = REMOVED};
  if (has_type(component, "ByteLevel")) return read_byte_level(component, self);
  if (has_type(component, "Metaspace")) return read_metaspace(component, self);
  if (has_type(component, "WhitespaceSplit")) return split_at_class(self, is_space, REMOVED);
  if (has_type(component, "BertPreTokenizer")) {
    TENSA_TRY(split_at_class(self, is_space, REMOVED));
    return split_at_class(self, is_punctuation, ISOLATED);
  }
  if (has_type(component, "Punctuation")) {
    TENSA_TRY(read_rule(component, &step.rule));
    return split_at_class(self, is_punctuation, step.rule);
  }
  if (has_type(component, "Digits")) {
    bool is_individual = flag_setting(component, "individual_digits", false);
    return split_at_class(self, is_numeric, is_individual ? ISOLATED : CONTIGUOUS);
  }
  if (has_type(component, "CharDelimiterSplit")) {
    TENSA_TRY(character_setting(component, "delimiter", &step.rewrite.pattern.literal));
    return add(self, step);
  }
  if (has_type(component, "Whitespace")) {
    TENSA_TRY(add(self, (word_step){.rule = REMOVED, .is_inverted = true}));
    return regex_pattern(LITERAL(WORDS_OR_SYMBOLS), last_pattern(self));
  }
  if (!has_type(component, "Split")) return unsupported("pre-tokenizer", component);
  step.is_inverted = flag_setting(component, "invert", false);
  TENSA_TRY(read_rule(component, &step.rule));
  TENSA_TRY(add(self, step));
  return read_pattern(component, last_pattern(self));
}

tensa_status read_pre_tokenizer(const json_t *component, pre_tokenizer *out) {
  return read_components(component, "pretokenizers", read_step, out);
}

void pre_tokenizer_release(pre_tokenizer *self) {
  for (size_t i = 0; i < self->steps.count; i++) rewrite_release(&self->steps.items[i].rewrite);
  free(self->steps.items);
}

// A word goes through all the later steps before the next is cut, so no list of words is made.
// NOLINTBEGIN(misc-no-recursion): as deep as there are steps

static tensa_status run_from(const word_splitter *splitter, size_t position, const passage *text,
                             size_t most_bytes);

// A text is a row of segments, which are its matches and the gaps between them.
typedef struct {
  const word_splitter *splitter;
  size_t position, most_bytes;
  const passage *text;
  size_t word_start, word_end;
  bool ends_in_delimiter;
} word_cutter;

static inline tensa_status finish_word(word_cutter *cutter, delimiter_rule rule) {
  passage word = passage_part(cutter->text, cutter->word_start, cutter->word_end);
  cutter->word_start = cutter->word_end;
  if (word.text.length == 0 || (rule == REMOVED && cutter->ends_in_delimiter)) return TENSA_OK;
  return run_from(cutter->splitter, cutter->position + 1, &word, cutter->most_bytes);
}

static inline tensa_status add_segment(word_cutter *cutter, delimiter_rule rule, size_t end,
                                       bool is_delimiter) {
  bool was_delimiter = cutter->ends_in_delimiter;
  bool joins = (rule == CONTIGUOUS && is_delimiter == was_delimiter) ||
               (rule == WITH_PREVIOUS && is_delimiter && !was_delimiter) ||
               (rule == WITH_NEXT && !is_delimiter && was_delimiter);
  if (!joins) TENSA_TRY(finish_word(cutter, rule));
  cutter->word_end = end;
  cutter->ends_in_delimiter = is_delimiter;
  return TENSA_OK;
}

static tensa_status split(word_cutter *cutter, const word_step *step) {
  utf8_text text = cutter->text->text;
  for (match found = {0};;) {
    TENSA_TRY(next_match(&step->rewrite.pattern, &cutter->splitter->room->matcher, text, &found));
    size_t gap_end = found.is_found ? found.start : text.length;
    if (gap_end > cutter->word_end)
      TENSA_TRY(add_segment(cutter, step->rule, gap_end, step->is_inverted));
    if (!found.is_found) return finish_word(cutter, step->rule);
    TENSA_TRY(add_segment(cutter, step->rule, found.end, !step->is_inverted));
  }
}

static tensa_status run_from(const word_splitter *splitter, size_t position, const passage *text,
                             size_t most_bytes) {
  if (position == splitter->pre_tokenizer->steps.count)
    return splitter->take_word(splitter->context, text);
  const word_step *step = &splitter->pre_tokenizer->steps.items[position];
  if (!step->rewrite.apply)
    return split(&(word_cutter){splitter, position, most_bytes, text, 0, 0, false}, step);
  builder *out = &splitter->builders[position];
  builder_restart(out, text->origins != NULL, most_bytes);
  TENSA_TRY(step->rewrite.apply(&step->rewrite, splitter->room, text, out));
  passage rewritten = built_passage(out);
  return run_from(splitter, position + 1, &rewritten, most_bytes);
}

// NOLINTEND(misc-no-recursion)

tensa_status split_words(const word_splitter *splitter, const passage *text) {
  if (text->text.length == 0) return TENSA_OK;
  return run_from(splitter, 0, text, growth_limit(text->text.length));
}
