// Stands in for java.exe and javac.exe, and prints its arguments on one line, each after a tab.
#include <stdio.h>

int main(int count, char **arguments) {
    printf("arguments:");
    for (int i = 1; i < count; i++) {
        printf("\t%s", arguments[i]);
    }
    printf("\n");
    return 0;
}
