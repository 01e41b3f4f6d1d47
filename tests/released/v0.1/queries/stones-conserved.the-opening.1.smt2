(set-info :status unsat)
(set-logic QF_UFLIA)
(assert false)
(check-sat)
