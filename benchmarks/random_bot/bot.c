/* The least that a program must do to play at random: find the legal moves, and name one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        if (strstr(line, "\"type\":\"act\"")) {
            char *moves[512], *at = strstr(line, "\"legal\":[") + strlen("\"legal\":[");
            int count = 0;
            for (; *at == '"'; at += 2) {
                moves[count++] = ++at;
                at = strchr(at, '"');
                *at = 0;
            }
            printf("{\"move\":\"%s\"}\n", moves[rand() % count]);
        } else if (strstr(line, "\"type\":\"start\"")) {
            srand(strtoull(strstr(line, "\"seed\":") + strlen("\"seed\":"), NULL, 10));
            puts("{\"ready\":true}");
        }
        fflush(stdout);
    }
}
