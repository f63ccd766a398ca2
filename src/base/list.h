/*
 * Growing arrays of any type. A zeroed list is empty. One list grows either on the heap, and ends
 * with mkb_list_free, or in an arena.
 *
 *     MKB_LIST(struct step) steps = {0};
 *     struct step *step = mkb_list_add(&steps, err);
 */
#ifndef MKB_BASE_LIST_H
#define MKB_BASE_LIST_H

#include <stdlib.h>

#include "base/arena.h"

#define MKB_LIST(type)                                                                             \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

/* Doubles `*capacity` and moves the array whose pointer is at `items`. `arena` may be NULL. */
bool mkb_list_grow(void *items, size_t *capacity, size_t item_size, struct mkb_arena *arena,
                   struct mkb_error *err);

/* Append a zeroed item and give its address, which the next addition may move; or NULL. */
#define mkb_list_add_in(arena, list, err)                                                          \
    ((__typeof__((list)->items))((list)->count < (list)->capacity ||                               \
                                         mkb_list_grow(&(list)->items, &(list)->capacity,          \
                                                       sizeof *(list)->items, arena, err)          \
                                     ? memset(&(list)->items[(list)->count++], 0,                  \
                                              sizeof *(list)->items)                               \
                                     : NULL))
#define mkb_list_add(list, err) mkb_list_add_in(NULL, list, err)

/* Append `value`; false on failure. */
#define mkb_list_push_in(arena, list, value, err)                                                  \
    (mkb_list_add_in(arena, list, err) && ((list)->items[(list)->count - 1] = (value), true))
#define mkb_list_push(list, value, err) mkb_list_push_in(NULL, list, value, err)

/* Takes out one item and keeps the order of the rest. */
#define mkb_list_remove(list, index)                                                               \
    ((void)memmove(&(list)->items[index], &(list)->items[(index) + 1],                             \
                   (--(list)->count - (index)) * sizeof *(list)->items))

#define mkb_list_free(list) (free((list)->items), (void)memset(list, 0, sizeof *(list)))

#endif
