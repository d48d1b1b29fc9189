// From tokens' texts back to a text. Each step makes one list of pieces from another.
#ifndef TENSA_TEXT_DECODER_H
#define TENSA_TEXT_DECODER_H

#include "text/rewrite.h"

typedef struct {
  builder text;
  LIST(size_t) ends;
} piece_list;

tensa_status add_piece(piece_list *out, utf8_text piece);
void piece_list_release(piece_list *pieces);

typedef struct decoder_step decoder_step;
typedef tensa_status piece_decoder(const decoder_step *step, rewrite_room *room,
                                   const piece_list *in, piece_list *out);

struct decoder_step {
  piece_decoder *apply;
  rewrite rewrite, first_rewrite, last_rewrite; // the last two, if set, are for those pieces
  utf8_text mark;                               // WordPiece's prefix, or what is stripped
  bool cleans_up;
  uint32_t strip_left, strip_right;
};

typedef LIST(decoder_step) decoder;

tensa_status read_decoder(const json_t *component, decoder *out);
void decoder_release(decoder *self);

// Replaces the pieces by those of the decoded text.
tensa_status decode_pieces(const decoder *self, piece_list *pieces);

#endif
