#include "base/interrupt.h"

#include <signal.h>
#include <stdatomic.h>
#include <stddef.h>
#include <unistd.h>

#include "base/status.h"

static atomic_bool requested;

/* Files are whole or absent at every instant, so this is as safe as kill -9. */
static void give_up_waiting(int number)
{
    (void)number;
    static const char message[] = "Interrupted.\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(INTERRUPTED);
}

static void on_signal(int number)
{
    (void)number;
    if (atomic_exchange(&requested, true))
        return;
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = give_up_waiting}, NULL);
    alarm(INTERRUPT_GRACE_SECONDS);
}

void interrupt_catch(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESETHAND | SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL); /* a parent's mask is inherited */
}

bool interrupted(void)
{
    return requested;
}
