# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./step-size.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./step-size." . format }
if (format eq "svg") { set terminal svg size 720,789 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,1578 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,7.89in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Simple pendulum: the steps that adaptive methods chose" at screen 0.5,0.9783 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9202; set bmargin at screen 0.7427
set label "gsl-rk4" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "step (s)" noenhanced
unset logscale y; set yrange [0.00290228878:0.103187496]; set logscale y
set ytics ("10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1, "10^{-1}" 1e-1, "" 2e-1 1, "" 3e-1 1, "" 4e-1 1, "" 5e-1 1, "" 6e-1 1, "" 7e-1 1, "" 8e-1 1, "" 9e-1 1)
plot \
  data skip 1 every ::0::79 using 2:3 with lines lc rgb "#a2d6f3" lw 1.3 title "tolerance 1e-06" at screen 0.2394,0.6648, \
  data skip 1 every ::80::233 using 2:3 with lines lc rgb "#50a7d8" lw 1.3 title "tolerance 1e-09" at screen 0.4603,0.6648, \
  data skip 1 every ::234::376 using 2:3 with lines lc rgb "#22485d" lw 1.3 title "tolerance 1e-12" at screen 0.6813,0.6648
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.6033; set bmargin at screen 0.4259
set label "gsl-rkck" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "step (s)" noenhanced
unset logscale y; set yrange [0.00536597829:0.14441635]; set logscale y
set ytics ("10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1, "10^{-1}" 1e-1, "" 2e-1 1, "" 3e-1 1, "" 4e-1 1, "" 5e-1 1, "" 6e-1 1, "" 7e-1 1, "" 8e-1 1, "" 9e-1 1)
plot \
  data skip 1 every ::377::417 using 2:3 with lines lc rgb "#f1ca73" lw 1.3 title "tolerance 1e-06" at screen 0.2394,0.3479, \
  data skip 1 every ::418::486 using 2:3 with lines lc rgb "#d59300" lw 1.3 title "tolerance 1e-09" at screen 0.4603,0.3479, \
  data skip 1 every ::487::589 using 2:3 with lines lc rgb "#5c4000" lw 1.3 title "tolerance 1e-12" at screen 0.6813,0.3479
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.2864; set bmargin at screen 0.1090
set label "gsl-rk8pd" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "step (s)" noenhanced
unset logscale y; set yrange [0.01:1]; set logscale y
set ytics ("10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1, "10^{-1}" 1e-1, "" 2e-1 1, "" 3e-1 1, "" 4e-1 1, "" 5e-1 1, "" 6e-1 1, "" 7e-1 1, "" 8e-1 1, "" 9e-1 1, "10^{0}" 1e0, "" 2e0 1, "" 3e0 1, "" 4e0 1, "" 5e0 1, "" 6e0 1, "" 7e0 1, "" 8e0 1, "" 9e0 1)
plot \
  data skip 1 every ::590::619 using 2:3 with lines lc rgb "#be85a2" lw 1.3 title "tolerance 1e-06" at screen 0.2394,0.0311, \
  data skip 1 every ::620::677 using 2:3 with lines lc rgb "#7e1f4f" lw 1.3 title "tolerance 1e-09" at screen 0.4603,0.0311, \
  data skip 1 every ::678::757 using 2:3 with lines lc rgb "#360e22" lw 1.3 title "tolerance 1e-12" at screen 0.6813,0.0311
unset label
unset multiplot
unset output
