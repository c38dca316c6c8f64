// Stands in for ffmpeg: leaves its arguments in arguments.txt, a line each, and copies its input
// to the file that it is to write.
#include "base/os/os.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>

int main(int argc, char **argv) {
    argv = os_begin_program(&argc, argv);
    _setmode(_fileno(stdin), _O_BINARY);
    const char *target = strstr(argv[argc - 1], "file:");
    FILE *arguments = os_open("arguments.txt", "wb");
    FILE *film = os_open(target ? target + strlen("file:") : "NUL", "wb");
    if (!arguments || !film) {
        return 1;
    }
    for (int i = 1; i < argc; i++) {
        fprintf(arguments, "%s\n", argv[i]);
    }
    for (int byte = getchar(); byte != EOF; byte = getchar()) {
        putc(byte, film);
    }
    return fclose(arguments) != 0 || fclose(film) != 0;
}
