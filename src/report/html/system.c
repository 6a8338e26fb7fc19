#include "report/html/system.h"

#include "report/html/html.h"

void page_system(Text *page, const Results *results, const System *system)
{
    (void)results;
    Text description = {0};
    system_describe(&description, system, false);
    html_element(page, "pre", text_get(&description));
    text_free(&description);
}
