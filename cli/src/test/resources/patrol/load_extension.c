/* Does what Godot for Windows does first with the extension: loads it, and looks up its entry point. */
#include <stdio.h>
#include <windows.h>

int main(void) {
    HMODULE extension = LoadLibraryA("throng_godot.dll");
    if (!extension || !GetProcAddress(extension, "throng_godot_init")) {
        printf("ERROR %lu\n", GetLastError());
        return 1;
    }
    puts("found throng_godot_init");
    return 0;
}
