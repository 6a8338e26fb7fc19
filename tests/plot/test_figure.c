#include "base/memory.h"
#include "method/method.h"
#include "plot/script.h"
#include "support/check.h"

static Curve *one_curve(Figure *figure, Scale y)
{
    *figure = (Figure){.name = string_copy("f"), .title = string_copy("title")};
    Panel *panel = figure_add_panel(figure, NULL, linear_scale("t", "s"), y);
    return panel_add_curve(panel, "curve", pen_numbered(0), MARK_LINE);
}

static Panel *finished(Figure *figure)
{
    figure_prune(figure);
    figure_lay_out(figure);
    figure_fit(figure);
    panel_thin(figure->panels);
    return figure->panels;
}

static void test_a_fast_ripple_is_thinned_to_its_envelope(void **state)
{
    (void)state;
    Figure figure;
    Curve *curve = one_curve(&figure, linear_scale("E", "J"));
    for (int i = 0; i <= 200000; i++)
        curve_add_point(curve, i / 2000.0, i == 123457 ? 300 : i / 2000.0 * sin(0.37 * i));
    finished(&figure);
    CHECK(curve->count < 700, "%zu points are left", curve->count);
    double spike = 0;
    for (int start = 1; start < 100; start++) {
        double low = 0, high = 0;
        for (size_t i = 0; i < curve->count; i++)
            if (curve->points[i].x >= start && curve->points[i].x < start + 1) {
                low = fmin(low, curve->points[i].y);
                high = fmax(high, curve->points[i].y);
            }
        CHECK(high >= 0.99 * start && low <= -0.99 * start, "at %d: %g to %g", start, low, high);
        spike = fmax(spike, high);
    }
    CHECK_NEAR(spike, 300, 0);
    figure_free(&figure);
}

static void test_a_thinned_loop_stays_within_half_a_pixel(void **state)
{
    (void)state;
    Figure figure;
    Curve *curve = one_curve(&figure, linear_scale("y", ""));
    figure.panels->true_shape = true;
    for (int i = 0; i <= 10000; i++)
        curve_add_point(curve, cos(i * M_PI / 5000), sin(i * M_PI / 5000));
    const Panel *panel = finished(&figure);
    double pixel = (panel->y.high - panel->y.low) / panel->box.height;
    CHECK_NEAR((panel->x.high - panel->x.low) / panel->box.width, pixel, 1e-12);
    CHECK(curve->count > 20 && curve->count < 150, "%zu points are left", curve->count);
    for (const Point *p = curve->points; p + 1 < curve->points + curve->count; p++)
        CHECK_NEAR(hypot(p[0].x + p[1].x, p[0].y + p[1].y) / 2, 1, pixel / 2);
    figure_free(&figure);
}

static void test_a_tiny_range_becomes_a_difference(void **state)
{
    (void)state;
    Figure figure;
    Curve *curve = one_curve(&figure, linear_scale("E", "J"));
    curve_add_point(curve, 0, 9.81);
    curve_add_point(curve, 1, 9.81 + 2e-9);
    char *label = scale_label(&finished(&figure)->y, 0);
    assert_string_equal(label, "E − 9.81 (J)");
    CHECK_NEAR(curve->points[1].y, 2e-9, 1e-14);
    free(label);
    figure_free(&figure);
}

static void test_constant_data_still_get_a_range(void **state)
{
    (void)state;
    static const double levels[] = {0, -5, 1e-300, 1e200};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Figure figure;
        curve_add_point(one_curve(&figure, linear_scale("E", "")), 0, levels[i]);
        const Panel *panel = finished(&figure);
        CHECK(panel->y.low < levels[i] && levels[i] < panel->y.high, "level %g", levels[i]);
        CHECK(panel->x.low < panel->x.high && panel->y.step > 0, "level %g", levels[i]);
        figure_free(&figure);
    }
}

static void test_what_a_log_scale_cannot_show_is_a_gap(void **state)
{
    (void)state;
    static const double values[] = {0, 1, -1, NAN, INFINITY, 2, 0};
    Figure figure;
    Curve *curve = one_curve(&figure, log_scale("error", ""));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        curve_add_point(curve, i, values[i]);
    finished(&figure);
    assert_int_equal(curve->count, 3);
    CHECK(curve->points[0].y == 1 && isnan(curve->points[1].y) && curve->points[2].y == 2, "gap");
    figure_free(&figure);

    curve_add_point(one_curve(&figure, log_scale("error", "")), 0, 0);
    figure_prune(&figure);
    assert_int_equal(figure.panel_count, 0);
    figure_free(&figure);
}

static void test_no_legend_entry_lies_on_a_panel(void **state)
{
    (void)state;
    for (int by_panel = 0; by_panel < 2; by_panel++) {
        Figure figure = {.title = string_copy("title"), .columns = 2, .key_by_panel = by_panel};
        for (int p = 0; p < 5; p++) {
            Panel *panel = figure_add_panel(&figure, NULL, linear_scale("", ""), log_scale("", ""));
            for (int c = 0; c < 3 * p + 1; c++) {
                char *label = string_printf("method %d of panel %d", c, p);
                panel_add_curve(panel, label, pen_numbered(c), MARK_POINTS);
                free(label);
            }
        }
        figure_lay_out(&figure);
        const Panel *end = figure.panels + figure.panel_count;
        for (const Panel *panel = figure.panels; panel < end; panel++)
            for (size_t c = 0; c < panel->curve_count; c++) {
                Point key = panel->curves[c].key;
                CHECK(key.y < figure.height && key.x < FIGURE_WIDTH, "it is off the figure");
                for (const Panel *other = figure.panels; other < end; other++)
                    CHECK(key.y < other->box.top || key.y > other->box.top + other->box.height,
                          "an entry at %g covers a panel", key.y);
            }
        figure_free(&figure);
    }
}

static void test_no_two_entries_of_a_legend_look_alike(void **state)
{
    (void)state;
    static const Mark marks[] = {MARK_LINE, MARK_JOINED_POINTS, MARK_POINTS};
    for (size_t m = 0; m < COUNT_OF(marks); m++) {
        Figure figure = {.title = string_copy("title")};
        Panel *panel = figure_add_panel(&figure, NULL, linear_scale("", ""), linear_scale("", ""));
        for (size_t c = 0; c < 30; c++) {
            char *label = string_printf("curve %zu", c);
            panel_add_curve(panel, label, pen_numbered(c % 2), marks[m]);
            free(label);
        }
        figure_lay_out(&figure);
        for (const Curve *a = panel->curves; a < panel->curves + panel->curve_count; a++)
            for (const Curve *b = panel->curves; b < a; b++)
                CHECK(a->pen.colour != b->pen.colour ||
                          (marks[m] == MARK_POINTS ? a->pen.shape != b->pen.shape
                                                   : a->pen.dash != b->pen.dash),
                      "%s and %s", a->label, b->label);
        figure_free(&figure);
    }
}

static void test_a_setting_stays_with_its_point_when_others_are_dropped(void **state)
{
    (void)state;
    static const double errors[] = {0, 1, NAN, 0, 2, 3};
    Figure figure;
    Curve *curve = one_curve(&figure, log_scale("error", ""));
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        curve_add_run(curve, (double)i, errors[i], string_printf("run %zu", i));
    figure_prune(&figure);
    Text script = {0}, data = {0};
    curve->name = string_copy("a, b");
    figure_to_gnuplot(&script, &data, &figure);
    assert_string_equal(text_get(&data),
                        "curve,x,y,name,setting\n1,1,1,a | b,run 1\n1,nan,nan,a | b,\n"
                        "1,4,2,a | b,run 4\n1,5,3,a | b,run 5\n");
    text_free(&data);
    text_free(&script);
    figure_free(&figure);
}

static void test_every_method_has_a_pen_of_its_own(void **state)
{
    (void)state;
    for (size_t a = 0; a < method_count + 5; a++)
        for (size_t b = 0; b < a; b++) {
            Pen first =
                pen_of_method(a < method_count ? methods[a].name : "mine", a - method_count);
            Pen second =
                pen_of_method(b < method_count ? methods[b].name : "own", b - method_count);
            CHECK(first.colour != second.colour || first.shape != second.shape, "%zu, %zu", a, b);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_a_fast_ripple_is_thinned_to_its_envelope),
        cmocka_unit_test(test_a_thinned_loop_stays_within_half_a_pixel),
        cmocka_unit_test(test_a_tiny_range_becomes_a_difference),
        cmocka_unit_test(test_constant_data_still_get_a_range),
        cmocka_unit_test(test_what_a_log_scale_cannot_show_is_a_gap),
        cmocka_unit_test(test_no_legend_entry_lies_on_a_panel),
        cmocka_unit_test(test_no_two_entries_of_a_legend_look_alike),
        cmocka_unit_test(test_a_setting_stays_with_its_point_when_others_are_dropped),
        cmocka_unit_test(test_every_method_has_a_pen_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
