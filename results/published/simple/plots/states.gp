# Run gnuplot on this file from inside its folder. It draws SVG, unless you
# put -e 'format="pdf"' or -e 'format="png"' before the file's name.
set encoding utf8
set datafile separator comma
data = "./states.csv"
stats data skip 1 using 0 nooutput
if (!exists("STATS_records")) { exit error "cannot read " . data }
if (!exists("format")) { format = "svg" }
if (!exists("target")) { target = "./states." . format }
if (format eq "svg") { set terminal svg size 720,560 font "sans-serif,13" background "white" }
if (format eq "png") { set terminal pngcairo size 1440,1120 font "sans-serif,13" fontscale 1.5 linewidth 2 pointscale 2.3 }
if (format eq "pdf") { set terminal pdfcairo size 7.2in,5.6in font "sans-serif,13" fontscale 0.54 linewidth 1.3 pointscale 0.9 }
set output target
set border 3 lc rgb "#444444"
set tics nomirror out scale 0.5,0.25
set xtics offset 0,0.3; set xlabel offset 0,0.8
set ytics offset 0.4,0; set ylabel offset 0.8,0
set grid ytics lt 1 lc rgb "#e8e8e8"
set key Left reverse samplen 1.7 noenhanced
set format xy "%g"; set clip two
set multiplot
set label "Simple pendulum: the states" at screen 0.5,0.9695 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9304; set bmargin at screen 0.5732
set xlabel "" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "theta (rad)" noenhanced
unset logscale y; set yrange [-1.7279905:1.7280005]
set ytics 1e+00
plot \
  data skip 1 every ::0::104 using 2:3 with lines lc rgb "#c2c2c2" lw 4 title "reference" at screen 0.2272,0.0348, \
  data skip 1 every ::105::207 using 2:3 with lines lc rgb "#d55e00" lw 1.3 title "euler-cromer, dt = 0.01" at screen 0.3853,0.0348, \
  data skip 1 every ::208::309 using 2:3 with lines lc rgb "#0072b2" lw 1.3 dt (7,4) title "rk4, dt = 0.01" at screen 0.6901,0.0348
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.5107; set bmargin at screen 0.1536
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:8]
set xtics 1e+00
set ylabel "omega (rad/s)" noenhanced
unset logscale y; set yrange [-4.755074:4.754954]
set ytics 2e+00
plot \
  data skip 1 every ::310::400 using 2:3 with lines lc rgb "#c2c2c2" lw 4 notitle, \
  data skip 1 every ::401::491 using 2:3 with lines lc rgb "#d55e00" lw 1.3 notitle, \
  data skip 1 every ::492::582 using 2:3 with lines lc rgb "#0072b2" lw 1.3 dt (7,4) notitle
unset label
unset multiplot
unset output
