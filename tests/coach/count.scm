(define (square x) (* x x))
(define (total i sum) (if (= i 0) sum (total (- i 1) (+ sum (square (modulo i 7))))))
(print (total 20000 0))
