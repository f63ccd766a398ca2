/*
 * drain FD...
 *
 * Reads the packets of a binlog dump from each socket, to their end, and prints their total size.
 */
#include <err.h>
#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_SOCKETS = 1000,
    HEAD_SIZE = 5, /* a packet's header, and the first byte of its payload */
    EVENT = 0,
    END_OF_LOG = 0xfe,
};

struct stream {
    size_t to_skip, head_size;
    uint8_t head[HEAD_SIZE];
};

/* Whether the stream goes on. No event may need two packets. */
static bool take(struct stream *stream, const uint8_t *bytes, size_t size)
{
    size_t at = stream->to_skip;

    while (at < size) {
        const uint8_t *head = bytes + at;

        if (stream->head_size || size - at < HEAD_SIZE) {
            stream->head[stream->head_size++] = bytes[at++];
            if (stream->head_size < HEAD_SIZE)
                continue;
            head = stream->head;
            stream->head_size = 0;
        } else {
            at += HEAD_SIZE;
        }
        if (head[4] == END_OF_LOG)
            return false;
        if (head[4] != EVENT)
            errx(1, "the server sent an error");
        at += (size_t)(head[0] | head[1] << 8 | head[2] << 16) - 1;
    }
    stream->to_skip = at - size;
    return true;
}

int main(int argc, char **argv)
{
    static uint8_t bytes[256 << 10];
    static struct pollfd sockets[MOST_SOCKETS];
    static struct stream streams[MOST_SOCKETS];
    size_t count = (size_t)argc - 1, total = 0;

    if (count > MOST_SOCKETS)
        errx(2, "too many sockets");
    for (size_t i = 0; i < count; i++)
        sockets[i] = (struct pollfd){(int)strtol(argv[i + 1], NULL, 10), POLLIN};
    for (size_t going = count; going;) {
        if (poll(sockets, count, -1) < 0)
            err(1, "poll");
        for (size_t i = 0; i < count; i++) {
            if (!sockets[i].revents)
                continue;

            ssize_t size = read(sockets[i].fd, bytes, sizeof bytes);

            if (size <= 0)
                errx(1, "the server hung up");
            total += (size_t)size;
            if (!take(&streams[i], bytes, (size_t)size)) {
                sockets[i].fd = -1;
                going--;
            }
        }
    }
    printf("%zu\n", total);
    return 0;
}
