#include "text/decoder.h"

#include <ctype.h>

#include "text/pre_tokenizer.h"

#define REPLACEMENT_CHARACTER LITERAL("\xef\xbf\xbd")

static tensa_status put(piece_list *out, utf8_text text) {
  return builder_put(&out->text, text, (span){0});
}

static tensa_status end_piece(piece_list *out) {
  APPEND(out->ends, out->text.bytes.count);
  return TENSA_OK;
}

tensa_status add_piece(piece_list *out, utf8_text piece) {
  TENSA_TRY(put(out, piece));
  return end_piece(out);
}

void piece_list_release(piece_list *pieces) {
  builder_release(&pieces->text);
  free(pieces->ends.items);
}

static utf8_text text_from(const piece_list *pieces, size_t start) {
  return text_part(built_passage(&pieces->text).text, start, pieces->text.bytes.count);
}

static utf8_text piece_at(const piece_list *pieces, size_t i) {
  return text_part(text_from(pieces, 0), i ? pieces->ends.items[i - 1] : 0, pieces->ends.items[i]);
}

static tensa_status fuse(const decoder_step *step, rewrite_room *room, const piece_list *in,
                         piece_list *out) {
  (void)step, (void)room;
  return add_piece(out, text_from(in, 0));
}

static tensa_status rewrite_each(const decoder_step *step, rewrite_room *room, const piece_list *in,
                                 piece_list *out) {
  for (size_t i = 0; i < in->ends.count; i++) {
    const rewrite *chosen = &step->rewrite;
    if (i == 0 && step->first_rewrite.apply) chosen = &step->first_rewrite;
    if (i + 1 == in->ends.count && step->last_rewrite.apply) chosen = &step->last_rewrite;
    TENSA_TRY(chosen->apply(chosen, room, &(passage){.text = piece_at(in, i)}, &out->text));
    TENSA_TRY(end_piece(out));
  }
  return TENSA_OK;
}

static tensa_status strip(const decoder_step *step, rewrite_room *room, const piece_list *in,
                          piece_list *out) {
  (void)room;
  size_t size = step->mark.length;
  for (size_t i = 0; i < in->ends.count; i++) {
    utf8_text piece = piece_at(in, i);
    for (uint32_t n = 0; n < step->strip_left && starts_with(piece, step->mark); n++)
      piece = text_part(piece, size, piece.length);
    for (uint32_t n = 0; n < step->strip_right && piece.length >= size; n++) {
      if (!same_text(text_part(piece, piece.length - size, piece.length), step->mark)) break;
      piece.length -= size;
    }
    TENSA_TRY(add_piece(out, piece));
  }
  return TENSA_OK;
}

// Closes the gaps before punctuation and in contractions, in the text from `start` on. No
// replacement is longer than what it replaces.
static void clean_up(piece_list *out, size_t start) {
  static const char *const changes[][2] = {{" .", "."},     {" ?", "?"},           {" !", "!"},
                                           {" ,", ","},     {" ' ", "'"},          {" n't", "n't"},
                                           {" 'm", "'m"},   {" do not", " don't"}, {" 's", "'s"},
                                           {" 've", "'ve"}, {" 're", "'re"}};
  char *bytes = out->text.bytes.items;
  for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
    utf8_text old = {changes[i][0], strlen(changes[i][0])};
    size_t kept = start;
    for (size_t at = start; at < out->text.bytes.count;) {
      if (bytes[at] != ' ' || !starts_with(text_from(out, at), old)) {
        bytes[kept++] = bytes[at++];
        continue;
      }
      for (const char *next = changes[i][1]; *next; next++) bytes[kept++] = *next;
      at += old.length;
    }
    out->text.bytes.count = kept;
  }
}

static tensa_status join_words(const decoder_step *step, rewrite_room *room, const piece_list *in,
                               piece_list *out) {
  (void)room;
  for (size_t i = 0; i < in->ends.count; i++) {
    utf8_text piece = piece_at(in, i);
    size_t start = out->text.bytes.count;
    bool continues = i > 0 && step->mark.bytes && starts_with(piece, step->mark);
    if (i > 0 && !continues) TENSA_TRY(put(out, LITERAL(" ")));
    TENSA_TRY(put(out, text_part(piece, continues ? step->mark.length : 0, piece.length)));
    if (step->cleans_up) clean_up(out, start);
    TENSA_TRY(end_piece(out));
  }
  return TENSA_OK;
}

// An added token may have characters outside the alphabet, and then stays as it is.
static tensa_status bytes_of_spellings(const decoder_step *step, rewrite_room *room,
                                       const piece_list *in, piece_list *out) {
  (void)step, (void)room;
  for (size_t i = 0; i < in->ends.count; i++) {
    utf8_text piece = piece_at(in, i);
    TENSA_TRY(builder_reserve(&out->text, piece.length));
    size_t end = out->text.bytes.count;
    int byte = 0;
    for (size_t at = 0; at < piece.length && byte >= 0;) {
      byte = byte_of_character(next_character(piece, &at));
      out->text.bytes.items[end++] = (char)byte;
    }
    if (byte < 0) TENSA_TRY(put(out, piece));
    if (byte >= 0) out->text.bytes.count = end;
  }
  return end_piece(out);
}

// Always follows the step above, whose bytes need not be UTF-8.
static tensa_status mend_utf8(const decoder_step *step, rewrite_room *room, const piece_list *in,
                              piece_list *out) {
  (void)step, (void)room;
  utf8_text text = text_from(in, 0);
  for (int32_t at = 0, length = (int32_t)text.length; at < length;) {
    int32_t character = 0;
    U8_NEXT_OR_FFFD(text.bytes, at, length, character);
    TENSA_TRY(builder_put_character(&out->text, character, (span){0}));
  }
  return end_piece(out);
}

// The value of "<0x41>", or -1.
static int byte_of_token(utf8_text piece) {
  bool is_byte = piece.length == sizeof "<0x00>" - 1 && starts_with(piece, LITERAL("<0x")) &&
                 isxdigit((uint8_t)piece.bytes[3]) && isxdigit((uint8_t)piece.bytes[4]) &&
                 piece.bytes[5] == '>';
  return is_byte ? (int)strtol(piece.bytes + 3, NULL, 16) : -1;
}

// A run of byte tokens becomes one piece, or a replacement character each if it is not UTF-8.
static tensa_status join_bytes(const decoder_step *step, rewrite_room *room, const piece_list *in,
                               piece_list *out) {
  (void)step, (void)room;
  for (size_t i = 0; i < in->ends.count;) {
    size_t start = out->text.bytes.count;
    for (int byte = 0; i < in->ends.count && (byte = byte_of_token(piece_at(in, i))) >= 0; i++)
      TENSA_TRY(put(out, (utf8_text){&(char){(char)byte}, 1}));
    utf8_text run = text_from(out, start);
    if (run.length == 0) {
      TENSA_TRY(add_piece(out, piece_at(in, i++)));
    } else if (valid_length(run) == run.length) {
      TENSA_TRY(end_piece(out));
    } else {
      out->text.bytes.count = start;
      for (size_t n = 0; n < run.length; n++) TENSA_TRY(add_piece(out, REPLACEMENT_CHARACTER));
    }
  }
  return TENSA_OK;
}

static tensa_status run_steps(const decoder *self, rewrite_room *room, piece_list *pieces,
                              piece_list *spare) {
  size_t most_bytes = growth_limit(pieces->text.bytes.count + pieces->ends.count);
  for (size_t i = 0; i < self->count; i++) {
    builder_restart(&spare->text, false, most_bytes);
    spare->ends.count = 0;
    TENSA_TRY(self->items[i].apply(&self->items[i], room, pieces, spare));
    piece_list decoded = *spare;
    *spare = *pieces;
    *pieces = decoded;
  }
  return TENSA_OK;
}

tensa_status decode_pieces(const decoder *self, piece_list *pieces) {
  rewrite_room room = {0};
  piece_list spare = {0};
  tensa_status status = run_steps(self, &room, pieces, &spare);
  rewrite_room_release(&room);
  piece_list_release(&spare);
  return status;
}

static tensa_status add(decoder *self, piece_decoder *apply) {
  if (self->count == MOST_STEPS) return too_many_steps();
  APPEND(*self, (decoder_step){.apply = apply});
  return TENSA_OK;
}

static tensa_status read_step(const json_t *component, void *stage) {
  decoder *self = stage;
  if (has_type(component, "Fuse")) return add(self, fuse);
  if (has_type(component, "ByteFallback")) return add(self, join_bytes);
  if (has_type(component, "ByteLevel")) {
    TENSA_TRY(add(self, bytes_of_spellings));
    return add(self, mend_utf8);
  }
  TENSA_TRY(add(self, rewrite_each));
  decoder_step *step = &self->items[self->count - 1];
  if (has_type(component, "Replace")) return read_replace(component, &step->rewrite);
  if (has_type(component, "WordPiece")) {
    step->apply = join_words;
    step->cleans_up = flag_setting(component, "cleanup", true);
    return text_setting(component, "prefix", &step->mark);
  }
  if (has_type(component, "Strip")) {
    step->apply = strip;
    TENSA_TRY(read_id(setting(component, "start"), "\"start\"", &step->strip_left));
    TENSA_TRY(read_id(setting(component, "stop"), "\"stop\"", &step->strip_right));
    return character_setting(component, "content", &step->mark);
  }
  if (has_type(component, "Metaspace")) {
    rewriter *prepend = NULL;
    TENSA_TRY(read_prepend_scheme(component, &prepend));
    TENSA_TRY(character_setting(component, "replacement", &step->mark));
    if (prepend) step->first_rewrite = replacing(step->mark, LITERAL(""));
  } else if (has_type(component, "BPEDecoder")) {
    TENSA_TRY(text_setting(component, "suffix", &step->mark));
    step->last_rewrite = replacing(step->mark, LITERAL(""));
  } else {
    return unsupported("decoder", component);
  }
  step->rewrite = replacing(step->mark, LITERAL(" "));
  return TENSA_OK;
}

// Without a decoder, tokens are joined by spaces.
tensa_status read_decoder(const json_t *component, decoder *out) {
  return component ? read_components(component, "decoders", read_step, out) : add(out, join_words);
}

void decoder_release(decoder *self) {
  for (size_t i = 0; i < self->count; i++) rewrite_release(&self->items[i].rewrite);
  free(self->items);
}
