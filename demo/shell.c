/* Runs the program named on each line of its input; in the background if the line ends in "&". */
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "work.h"

int main(void)
{
	char line[256];

	while (fgets(line, sizeof line, stdin)) {
		const char *background = strchr(line, '&');

		line[strcspn(line, " \n")] = '\0';
		work(4);

		const pid_t child = fork();

		if (child == 0) {
			work(2);
			execl(line, line, (char *)NULL);
			_exit(127);
		}
		if (!background) {
			waitpid(child, NULL, 0);
			work(3);
			puts("done");
			fflush(stdout);
		}
	}
	return 0;
}
