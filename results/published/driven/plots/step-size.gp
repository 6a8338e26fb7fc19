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
set label "Driven pendulum: the steps that adaptive methods chose" at screen 0.5,0.9783 center font ",15" noenhanced

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.9202; set bmargin at screen 0.7427
set label "gsl-bsimp" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:5.20833]
set xtics 5e-01
set ylabel "step (s)" noenhanced
unset logscale y; set yrange [6.66374856e-05:1.21148028]; set logscale y
set ytics ("10^{-5}" 1e-5, "" 2e-5 1, "" 3e-5 1, "" 4e-5 1, "" 5e-5 1, "" 6e-5 1, "" 7e-5 1, "" 8e-5 1, "" 9e-5 1, "10^{-4}" 1e-4, "" 2e-4 1, "" 3e-4 1, "" 4e-4 1, "" 5e-4 1, "" 6e-4 1, "" 7e-4 1, "" 8e-4 1, "" 9e-4 1, "10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1, "10^{-1}" 1e-1, "" 2e-1 1, "" 3e-1 1, "" 4e-1 1, "" 5e-1 1, "" 6e-1 1, "" 7e-1 1, "" 8e-1 1, "" 9e-1 1, "10^{0}" 1e0, "" 2e0 1, "" 3e0 1, "" 4e0 1, "" 5e0 1, "" 6e0 1, "" 7e0 1, "" 8e0 1, "" 9e0 1)
plot \
  data skip 1 every ::0::7 using 2:3 with lines lc rgb "#d48db4" lw 1.3 title "tolerance 1e-06" at screen 0.3499,0.6648, \
  data skip 1 every ::8::24 using 2:3 with lines lc rgb "#663d54" lw 1.3 title "tolerance 1e-11" at screen 0.5708,0.6648
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.6033; set bmargin at screen 0.4259
set label "gsl-msadams" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:5.20833]
set xtics 5e-01
set ylabel "step (s)" noenhanced
unset logscale y; set yrange [0.001:0.1]; set logscale y
set ytics ("10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1, "10^{-1}" 1e-1, "" 2e-1 1, "" 3e-1 1, "" 4e-1 1, "" 5e-1 1, "" 6e-1 1, "" 7e-1 1, "" 8e-1 1, "" 9e-1 1)
plot \
  data skip 1 every ::25::171 using 2:3 with lines lc rgb "#6fbfec" lw 1.3 title "tolerance 1e-06" at screen 0.3499,0.3479, \
  data skip 1 every ::172::328 using 2:3 with lines lc rgb "#2b5a75" lw 1.3 title "tolerance 1e-11" at screen 0.5708,0.3479
unset label

set lmargin at screen 0.1167; set rmargin at screen 0.9750
set tmargin at screen 0.2864; set bmargin at screen 0.1090
set label "gsl-msbdf" at graph 0.5,1.0929 center noenhanced
set xlabel "t (s)" noenhanced
unset logscale x; set xrange [0:5.20833]
set xtics 5e-01
set ylabel "step (s)" noenhanced
unset logscale y; set yrange [0.00097045229:0.0314693678]; set logscale y
set ytics ("10^{-4}" 1e-4, "" 2e-4 1, "" 3e-4 1, "" 4e-4 1, "" 5e-4 1, "" 6e-4 1, "" 7e-4 1, "" 8e-4 1, "" 9e-4 1, "10^{-3}" 1e-3, "" 2e-3 1, "" 3e-3 1, "" 4e-3 1, "" 5e-3 1, "" 6e-3 1, "" 7e-3 1, "" 8e-3 1, "" 9e-3 1, "10^{-2}" 1e-2, "" 2e-2 1, "" 3e-2 1, "" 4e-2 1, "" 5e-2 1, "" 6e-2 1, "" 7e-2 1, "" 8e-2 1, "" 9e-2 1)
plot \
  data skip 1 every ::329::474 using 2:3 with lines lc rgb "#2687be" lw 1.3 title "tolerance 1e-06" at screen 0.3499,0.0311, \
  data skip 1 every ::475::635 using 2:3 with lines lc rgb "#003959" lw 1.3 title "tolerance 1e-11" at screen 0.5708,0.0311
unset label
unset multiplot
unset output
