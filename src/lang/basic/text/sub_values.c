#include "lang/basic/text/sub_values.h"

#include "base/text.h"

const stn_token *stn_load_argument(const stn_loader *loader, const stn_token *word) {
    const stn_sub_call *call = loader->sub_call;
    for (size_t i = 0; call && word->kind == STN_TOKEN_WORD && i < call->count; i++)
        if (stn_text_equal_folded(word->text, word->size, call->names[i].text, call->names[i].size))
            return word->is_filled_in ? NULL : &call->arguments[i];
    return NULL;
}

void stn_load_fill_in(stn_loader *loader) {
    stn_token *token = loader->token;
    const stn_token *argument = stn_load_argument(loader, token);
    if (!argument)
        return;
    token->kind = argument->kind;
    token->text = argument->text;
    token->size = argument->size;
    token->is_filled_in = true;
}
