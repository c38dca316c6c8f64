// Sends a window the events that a desktop would, since Xvfb has no window or file manager.
//
//   test_desktop drop WINDOW FILE    drops a file where the pointer is, as a file manager does
//   test_desktop close WINDOW        presses its close button
//   test_desktop dpi NUMBER          sets the scale of windows to come; 96 is 1
#include <X11/Xatom.h>
#include <X11/Xlib.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const long XDND_VERSION = 5;

static Atom atom(Display *display, const char *name) {
    return XInternAtom(display, name, False);
}

static void tell(Display *display, Window window, const char *type, const long data[5]) {
    XEvent event = {.xclient = {ClientMessage, .window = window,
                                .message_type = atom(display, type), .format = 32}};
    memcpy(event.xclient.data.l, data, sizeof event.xclient.data.l);
    XSendEvent(display, window, False, NoEventMask, &event);
}

static void set_text(Display *display, Window window, Atom property, Atom type, const char *text) {
    XChangeProperty(display, window, property, type, 8, PropModeReplace,
                    (const unsigned char *)text, (int)strlen(text));
}

static void drop(Display *display, Window target, const char *path) {
    Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
    Window unused = None;
    int x = 0;
    int y = 0;
    XQueryPointer(display, target, &unused, &unused, &x, &y, &(int){0}, &(int){0}, &(unsigned){0});
    XSetSelectionOwner(display, atom(display, "XdndSelection"), source, CurrentTime);
    tell(display, target, "XdndEnter",
         (long[5]){(long)source, XDND_VERSION << 24, (long)atom(display, "text/uri-list")});
    tell(display, target, "XdndPosition", (long[5]){(long)source, 0, x << 16 | y});
    tell(display, target, "XdndDrop", (long[5]){(long)source});
    XEvent event;
    do {
        XNextEvent(display, &event);
        if (event.type == SelectionRequest) {
            XSelectionRequestEvent asked = event.xselectionrequest;
            char list[4096];
            snprintf(list, sizeof list, "file://%s\r\n", path);
            set_text(display, asked.requestor, asked.property, asked.target, list);
            XEvent answer = {.xselection = {SelectionNotify, .requestor = asked.requestor,
                                            .selection = asked.selection, .target = asked.target,
                                            .property = asked.property, .time = asked.time}};
            XSendEvent(display, asked.requestor, False, NoEventMask, &answer);
        }
    } while (event.type != ClientMessage ||
             event.xclient.message_type != atom(display, "XdndFinished"));
}

int main(int argc, char **argv) {
    Display *display = argc >= 3 ? XOpenDisplay(NULL) : NULL;
    if (!display) {
        fprintf(stderr, "test_desktop needs a display, an action and its arguments\n");
        return 2;
    }
    unsigned long number = strtoul(argv[2], NULL, 10);
    if (strcmp(argv[1], "drop") == 0 && argc == 4) {
        drop(display, number, argv[3]);
    } else if (strcmp(argv[1], "close") == 0) {
        tell(display, number, "WM_PROTOCOLS", (long[5]){(long)atom(display, "WM_DELETE_WINDOW")});
    } else {
        char resources[64];
        snprintf(resources, sizeof resources, "Xft.dpi:\t%lu\n", number);
        set_text(display, DefaultRootWindow(display), XA_RESOURCE_MANAGER, XA_STRING, resources);
    }
    XCloseDisplay(display);
    return 0;
}
