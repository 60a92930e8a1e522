#include <unicase.h>

// Swift cannot take the address of the opaque constant behind UNINORM_NFC.
static inline uint8_t *u8_casefold_to_nfc(const uint8_t *text, size_t length, size_t *folded_length) {
    return u8_casefold(text, length, NULL, UNINORM_NFC, NULL, folded_length);
}
