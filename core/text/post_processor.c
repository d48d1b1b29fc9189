// Every kind of post-processor is read as a template.
#include "text/post_processor.h"

enum { MOST_ITEMS = 1024 };

static tensa_status add(row_template *out, template_item item) {
  if (out->count == MOST_ITEMS) return TENSA_REJECT("a template has over %d items", MOST_ITEMS);
  APPEND(*out, item);
  return TENSA_OK;
}

static tensa_status read_item(const json_t *item, const json_t *special_tokens, bool is_pair,
                              row_template *out) {
  const json_t *sequence = setting(item, "Sequence");
  const json_t *details = sequence ? sequence : setting(item, "SpecialToken");
  template_item next = {.source = SPECIAL_TOKEN};
  utf8_text name;
  TENSA_TRY(text_setting(details, "id", &name));
  TENSA_TRY(read_id(setting(details, "type_id"), "\"type_id\"", &next.type_id));
  if (sequence) {
    next.source = same_text(name, LITERAL("A")) ? FIRST_TEXT : SECOND_TEXT;
    if (next.source == SECOND_TEXT && !(is_pair && same_text(name, LITERAL("B"))))
      return TENSA_REJECT("a template has no sequence \"%s\"", SHOWN(name));
    return add(out, next);
  }
  const json_t *ids = setting(setting(special_tokens, name.bytes), "ids");
  if (!json_is_array(ids)) return TENSA_REJECT("the template's \"%s\" has no ids", SHOWN(name));
  for (size_t i = 0; i < json_array_size(ids); i++) {
    TENSA_TRY(read_id(json_array_get(ids, i), "a special token's id", &next.id));
    TENSA_TRY(add(out, next));
  }
  return TENSA_OK;
}

static tensa_status read_template(const json_t *component, bool is_pair, row_template *out) {
  const char *key = is_pair ? "pair" : "single";
  const json_t *items = setting(component, key);
  if (!json_is_array(items)) return TENSA_REJECT("the template has no list \"%s\"", key);
  for (size_t i = 0; i < json_array_size(items); i++)
    TENSA_TRY(
        read_item(json_array_get(items, i), setting(component, "special_tokens"), is_pair, out));
  return TENSA_OK;
}

// BERT: [CLS] A [SEP] B [SEP], where B and its [SEP] have type 1. RoBERTa: <s> A </s> </s> B </s>.
static tensa_status read_classic(const json_t *component, bool is_roberta, post_processor *out) {
  template_item opening = {.source = SPECIAL_TOKEN}, separator = opening;
  TENSA_TRY(read_id(json_array_get(setting(component, "cls"), 1), "\"cls\"'s id", &opening.id));
  TENSA_TRY(read_id(json_array_get(setting(component, "sep"), 1), "\"sep\"'s id", &separator.id));
  const template_item first[] = {opening, {.source = FIRST_TEXT}, separator};
  for (size_t i = 0; i < sizeof first / sizeof *first; i++) {
    TENSA_TRY(add(&out->single, first[i]));
    TENSA_TRY(add(&out->pair, first[i]));
  }
  if (is_roberta) TENSA_TRY(add(&out->pair, separator));
  separator.type_id = !is_roberta;
  TENSA_TRY(add(&out->pair, (template_item){SECOND_TEXT, .type_id = separator.type_id}));
  return add(&out->pair, separator);
}

static tensa_status read_step(const json_t *component, void *stage) {
  post_processor *out = stage;
  bool is_roberta = has_type(component, "RobertaProcessing");
  if (is_roberta || has_type(component, "ByteLevel")) {
    out->trims_offsets |= flag_setting(component, "trim_offsets", true);
    out->keeps_prefix_space = flag_setting(component, "add_prefix_space", true);
    if (!is_roberta) return TENSA_OK;
  }
  if (out->single.count > 0)
    return TENSA_REJECT("two post-processors that add tokens are not supported");
  if (is_roberta || has_type(component, "BertProcessing"))
    return read_classic(component, is_roberta, out);
  if (!has_type(component, "TemplateProcessing")) return unsupported("post-processor", component);
  TENSA_TRY(read_template(component, false, &out->single));
  return read_template(component, true, &out->pair);
}

tensa_status read_post_processor(const json_t *component, post_processor *out) {
  TENSA_TRY(read_components(component, "processors", read_step, out));
  if (out->single.count == 0) TENSA_TRY(add(&out->single, (template_item){.source = FIRST_TEXT}));
  if (out->pair.count > 0) return TENSA_OK;
  TENSA_TRY(add(&out->pair, (template_item){.source = FIRST_TEXT}));
  return add(&out->pair, (template_item){SECOND_TEXT, .type_id = 1});
}

void post_processor_release(post_processor *self) {
  free(self->single.items);
  free(self->pair.items);
}
