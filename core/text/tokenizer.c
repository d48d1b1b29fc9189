#include <inttypes.h>

#include "formats/json_text.h"
#include "text/stages.h"

static tensa_status parse(utf8_text text, json_t **out) {
  json_error_t error;
  tensa_status status = parse_json_text(text.bytes, text.length, out, &error);
  if (status != TENSA_FILE_ERROR) return status;
  return TENSA_REJECT("invalid JSON at line %d: %s", error.line, printable_string(error.text).text);
}

static tensa_status read_all_added_tokens(tokenizer *self, utf8_text more_json) {
  json_t *more = NULL;
  if (more_json.length > 0) TENSA_TRY(parse(more_json, &more));
  tensa_status status = read_added_tokens(setting(self->document, "added_tokens"), more,
                                          &self->model.tokens, &self->normalizer, &self->added);
  json_decref(more);
  return status;
}

// GPT-2 and Llama have no token for padding. The mask hides it, so any token will do.
static uint32_t choose_pad_id(const tokenizer *self, const tokenizer_config *config) {
  utf8_text in_file = text_of(setting(setting(self->document, "padding"), "pad_token"));
  const utf8_text named[] = {config->pad_token, in_file};
  const utf8_text usual[] = {LITERAL("[PAD]"), LITERAL("<pad>"), config->end_token,
                             LITERAL("<|endoftext|>")};
  uint32_t id = NO_TOKEN;
  for (size_t i = 0; id == NO_TOKEN && i < sizeof named / sizeof *named; i++) {
    if (named[i].length == 0) continue;
    id = find_token(&self->added.contents, named[i]);
    if (id == NO_TOKEN) id = find_token(&self->model.tokens, named[i]);
  }
  for (size_t i = 0; id == NO_TOKEN && i < sizeof usual / sizeof *usual; i++)
    if (usual[i].length > 0) id = find_token(&self->added.contents, usual[i]);
  return id == NO_TOKEN ? 0 : id;
}

static bool uses_type_ids(const row_template *pair) {
  for (size_t i = 0; i < pair->count; i++)
    if (pair->items[i].source == SPECIAL_TOKEN && pair->items[i].type_id > 0) return true;
  return false;
}

static tensa_status read_stages(tokenizer *self, utf8_text json, const tokenizer_config *config) {
  if (json.length > MOST_TOKENIZER_BYTES)
    return TENSA_REJECT("a tokenizer has at most %d bytes", MOST_TOKENIZER_BYTES);
  TENSA_TRY(parse(json, &self->document));
  json_t *root = self->document, *model = setting(root, "model");
  if (!json_is_object(model)) return TENSA_REJECT("not a tokenizer.json: it has no \"model\"");
  TENSA_TRY(read_normalizer(setting(root, "normalizer"), &self->normalizer));
  TENSA_TRY(read_pre_tokenizer(setting(root, "pre_tokenizer"), &self->pre_tokenizer));
  TENSA_TRY(read_post_processor(setting(root, "post_processor"), &self->post_processor));
  TENSA_TRY(read_decoder(setting(root, "decoder"), &self->decoder));
  TENSA_TRY(read_model(model, &self->model));
  // These two are nearly all of the document, and have been copied.
  json_object_del(model, "vocab");
  json_object_del(model, "merges");
  TENSA_TRY(read_all_added_tokens(self, config->added_tokens));
  self->pad_id = choose_pad_id(self, config);
  self->pads_left = config->pads_left;
  self->cuts_left = config->cuts_left;
  self->gives_type_ids = config->type_ids == TYPE_IDS_IF_USED
                             ? uses_type_ids(&self->post_processor.pair)
                             : config->type_ids == TYPE_IDS_ALWAYS;
  return TENSA_OK;
}

tensa_status tokenizer_load(utf8_text json, const tokenizer_config *config, tokenizer **out) {
  tokenizer *self = calloc(1, sizeof *self);
  if (!self) return NO_MEMORY;
  atomic_init(&self->references, 1);
  tensa_status status = read_stages(self, json, config);
  if (status == TENSA_OK)
    *out = self;
  else
    tokenizer_release(self);
  return status;
}

tokenizer *tokenizer_retain(tokenizer *self) {
  self->references++;
  return self;
}

void tokenizer_release(tokenizer *self) {
  if (!self || --self->references > 0) return;
  added_tokens_release(&self->added);
  normalizer_release(&self->normalizer);
  pre_tokenizer_release(&self->pre_tokenizer);
  model_release(&self->model);
  post_processor_release(&self->post_processor);
  decoder_release(&self->decoder);
  json_decref(self->document);
  free(self);
}

uint32_t tokenizer_padding(const tokenizer *self, bool *pads_left) {
  *pads_left = self->pads_left;
  return self->pad_id;
}

static tensa_status spell_ids(const tokenizer *self, const int64_t *ids, int64_t count,
                              bool keeps_special, piece_list *out) {
  builder_restart(&out->text, false, INT32_MAX);
  for (int64_t i = 0; i < count; i++) {
    uint32_t id = ids[i] >= 0 && ids[i] < INT32_MAX ? (uint32_t)ids[i] : INT32_MAX;
    const added_token *added = added_token_with(&self->added, id);
    utf8_text text = token_text(added ? &self->added.spellings : &self->model.tokens, id);
    if (!text.bytes)
      return TENSA_REJECT("no token has the id %" PRId64 ", at position %" PRId64, ids[i], i + 1);
    if (keeps_special || !added || !added->is_special) TENSA_TRY(add_piece(out, text));
  }
  return TENSA_OK;
}

tensa_status detokenize(const tokenizer *self, const int64_t *ids, int64_t count,
                        bool keeps_special, builder *out) {
  piece_list pieces = {.text = *out};
  tensa_status status = spell_ids(self, ids, count, keeps_special, &pieces);
  if (status == TENSA_OK) status = decode_pieces(&self->decoder, &pieces);
  *out = pieces.text;
  free(pieces.ends.items);
  return status;
}
